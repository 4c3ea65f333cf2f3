include "llvm/Option/OptParser.td"

class Section<string title> : OptionGroup<title> { let HelpText = title; }

def checking : Section<"CHECKING">;
def compiling : Section<"COMPILING">;
def fixing : Section<"FIXING">;
def gating : Section<"GATING">;
def information : Section<"INFORMATION">;
def output : Section<"OUTPUT">;
def recording : Section<"RECORDING">;
def resources : Section<"RESOURCES">;
def verifying : Section<"VERIFYING">;

class Switch<string name, Section section, string help>
    : Flag<["--"], name>, Group<section>, HelpText<help>;

// Both `--name VALUE` and `--name=VALUE`.
multiclass Valued<string name, string value, Section section, string help, string prefix = "--"> {
  def NAME : Separate<[prefix], name>, MetaVarName<value>, Group<section>, HelpText<help>;
  def NAME#Joined : Joined<[prefix], name#"=">, Alias<!cast<Separate>(NAME)>;
}

class Letter<string name, string value, Section section, string help>
    : JoinedOrSeparate<["-"], name>, MetaVarName<value>, Group<section>, HelpText<help>;

defm Select : Valued<"select", "RULES", checking,
                     "Run these rules or groups; '+hardening' adds to the default ones">;
defm Ignore : Valued<"ignore", "RULES", checking, "Do not run these rules or groups">;
def Pedantic : Switch<"pedantic", checking, "Also show notes: findings that may never happen">;
def Strict : Switch<"strict", checking, "Exit with 2 if a file is incomplete or a launch is skipped">;
defm ConfigurationFile : Valued<"config", "FILE", checking,
                                "Use this in place of each .cuda-index-lint.yaml, or 'none'">;
defm StdinName : Valued<"stdin-filename", "PATH", checking,
                        "With '-' among the paths, check standard input as this file">;
def Server : Switch<"lsp", checking, "Be a language server on standard input and output">;

defm FailOn : Valued<"fail-on", "LEVEL", gating,
                     "Exit with 1 from this up: error, warning (the default), note or never">;
defm ChangedSince : Valued<"changed-since", "REV", gating,
                           "Report only the findings that came after the branch left REV">;
defm Baseline : Valued<"baseline", "FILE", gating, "Leave out the findings that FILE records">;
defm WriteBaseline : Valued<"write-baseline", "FILE", gating, "Record the findings in FILE, and pass">;
defm Shard : Valued<"shard", "I/N", gating, "Check only part I of N; the parts' findings add up">;
def UnusedNolint : Switch<"report-unused-nolint", gating,
                          "Also report NOLINT comments that suppress nothing">;

def Include : Letter<"I", "DIR", compiling, "Look for headers in DIR">;
def Define : Letter<"D", "NAME[=VALUE]", compiling, "Define a macro">;
defm Standard : Valued<"std", "STANDARD", compiling, "The C++ standard, such as c++20">;
def : Joined<["-"], "std=">, Alias<Standard>;
defm BuildFolder : Valued<"p", "BUILD", compiling, "Take flags from BUILD/compile_commands.json", "-">;
defm ExtraArgument : Valued<"extra-arg", "FLAG", compiling, "Pass FLAG to Clang as it is">;
defm Architecture : Valued<"arch", "ARCH", compiling, "The GPU architectures to check, such as sm_80 or sm_80,sm_90a">;
defm CudaPath : Valued<"cuda-path", "DIR", compiling,
                       "The CUDA toolkit, or 'none' for the built-in headers">;
def CompilerFlags : Option<["--"], "", KIND_REMAINING_ARGS>;

defm Format : Valued<"format", "FORMAT", output, "text (the default), json, html, sarif, github or gitlab">;
defm Output : Valued<"output", "FILE", output, "Write the report to FILE">;
defm Colour : Valued<"color", "WHEN", output, "auto (the default), always or never">;
def Contracts : Switch<"contracts", output, "Print what each entry point needs of its callers">;
def Stats : Switch<"stats", output, "List the skipped launches and why accesses are undecided">;
defm Dump : Valued<"dump", "STAGE", output,
                   "Print a stage of the analysis: program, launches or queries">;
defm Map : Valued<"map", "FILE:LINE", output,
                  "Show which thread of the launch on that line touches which element">;
defm Set : Valued<"set", "NAME=VALUE", output, "Give a size that --map would otherwise choose">;

def FixFiles : Switch<"fix", fixing, "Make the fixes that are shown to work, and report what is left">;
def Diff : Switch<"diff", fixing, "Print those fixes as a patch, and change nothing">;
def FailOnFix : Switch<"exit-non-zero-on-fix", fixing, "Exit with 1 if --fix changed a file">;

def Verify : Switch<"verify", verifying, "Run each flagged kernel, on a GPU if there is one">;
def VerifyOn : Joined<["--"], "verify=">, MetaVarName<"gpu|cpu">, Group<verifying>,
               HelpText<"Run each flagged kernel there">;
def VerifyAll : Switch<"verify-all", verifying, "Also run the launches that have no finding">;
defm EmitRepro : Valued<"emit-repro", "DIR", verifying,
                        "Write a stand-alone .cu file for each finding into DIR">;

defm Record : Valued<"record", "DIR", recording,
                     "Run the command after '--', and record its launches in DIR">;
defm RecordLaunches : Valued<"record-launches", "N", recording,
                             "Keep at most N launches of each kernel (default: 8)">;
defm RecordMemory : Valued<"record-mib", "MIB", recording,
                           "Keep at most so much of compressed contents (default: 1024)">;
def KeepTorchPool : Switch<"keep-torch-pool", recording, "No effect: PyTorch's caching allocator always stays on">;
defm Replay : Valued<"replay", "DIR", recording, "Also run the launches that DIR records">;

def Jobs : Letter<"j", "N", resources, "Work on N files at a time (default: one a core)">;
defm TimeLimit : Valued<"time-limit", "SECONDS", resources,
                        "For parsing one file, and again for analysing it (default: 300)">;
defm MemoryLimit : Valued<"memory-limit", "MIB", resources, "For one file (default: 4096)">;
defm CacheFolder : Valued<"cache-dir", "DIR", resources,
                          "Keep what later runs can reuse in DIR, or nowhere with 'none'">;
def NoCache : Switch<"no-cache", resources, "Neither read nor write the cache">;

def ListRules : Switch<"list-rules", information, "List the rules">;
defm Explain : Valued<"explain", "RULE", information, "Describe a rule, with an example and its fix">;
def Help : Switch<"help", information, "Show this help">;
def : Flag<["-"], "h">, Alias<Help>;
def Version : Switch<"version", information, "Show the version">;
