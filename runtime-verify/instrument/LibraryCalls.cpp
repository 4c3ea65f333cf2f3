#include "runtime-verify/instrument/Steps.h"
#include "runtime-verify/monitor/Monitor.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"

namespace indexlint::runtime {
namespace {

/// Such as "grid_group::sync" or "load_matrix_sync", for the functions that are replaced whole.
std::string knownNameOf(const llvm::Function *function) {
  static const llvm::Regex known(
      R"(^([a-z ]+ )?(cooperative_groups|nvcuda::wmma)::(__v1::)?((grid|cluster)_group::sync|cluster_group::(block_rank|num_blocks)|(load|store)_matrix_sync|mma_sync|fill_fragment)[<(])");
  if (function == nullptr ||
      !(function->getName().contains("cooperative_groups") || function->getName().contains("wmma")))
    return "";
  llvm::SmallVector<llvm::StringRef> groups;
  const std::string name = llvm::demangle(function->getName());
  return known.match(name, &groups) ? groups[4].str() : "";
}

struct Tile {
  uint32_t rows = 0;
  uint32_t columns = 0;
  uint32_t elementBytes = 0;
  /// Absent where an argument says.
  std::optional<bool> isRowMajor;
};

std::optional<Tile> tileOf(const llvm::Function &function) {
  static const llvm::Regex fragment(
      R"(fragment<[a-z:]*(matrix_a|matrix_b|accumulator), ([0-9]+), ([0-9]+), ([0-9]+), ([^,>]+)(, [a-z:]*(row|col)_major)?)");
  enum Group : uint8_t { Use = 1, M, N, K, Element, Layout = 7 };
  llvm::SmallVector<llvm::StringRef> groups;
  const std::string name = llvm::demangle(function.getName());
  Tile tile;
  if (!fragment.match(name, &groups) ||
      groups[groups[Use] == "matrix_b" ? K : M].getAsInteger(10, tile.rows) ||
      groups[groups[Use] == "matrix_a" ? K : N].getAsInteger(10, tile.columns))
    return std::nullopt;
  tile.elementBytes = llvm::StringSwitch<uint32_t>(groups[Element])
                          .EndsWith("char", 1)
                          .EndsWith("half", 2)
                          .EndsWith("bfloat16", 2)
                          .EndsWith("tf32", 4)
                          .Cases({"float", "int"}, 4)
                          .Case("double", 8)
                          .Default(0);
  if (!groups[Layout].empty())
    tile.isRowMajor = groups[Layout] == "row";
  return tile.elementBytes != 0 ? std::optional(tile) : std::nullopt;
}

/// Which lane has which element is not specified, so they are dealt out in turn.
void touchTile(const ThreadBody &body, llvm::CallInst &call, const Tile &tile, bool isStore) {
  llvm::IRBuilder<> builder(&call);
  llvm::Type *element = builder.getIntNTy(tile.elementBytes * 8);
  llvm::Value *isRowMajor = tile.isRowMajor ? builder.getInt1(*tile.isRowMajor)
                                            : builder.CreateIsNull(call.getArgOperand(3));
  llvm::Value *length =
      builder.CreateSelect(isRowMajor, builder.getInt32(tile.columns), builder.getInt32(tile.rows));
  llvm::Value *stride = builder.CreateZExt(call.getArgOperand(2), builder.getInt64Ty());
  for (uint32_t first = 0; first < tile.rows * tile.columns; first += monitor::kLanes) {
    llvm::Value *number =
        builder.CreateAdd(body.readRegister(builder, "laneid"), builder.getInt32(first));
    const auto wide = [&](llvm::Value *value) {
      return builder.CreateZExt(value, builder.getInt64Ty());
    };
    llvm::Value *address = builder.CreateGEP(
        element, call.getArgOperand(isStore ? 0 : 1),
        builder.CreateAdd(builder.CreateMul(wide(builder.CreateUDiv(number, length)), stride),
                          wide(builder.CreateURem(number, length))));
    if (isStore)
      builder.CreateStore(body.invent(builder, element), address);
    else
      builder.CreateLoad(element, address);
  }
}

} // namespace

void hideLibraryBodies(llvm::Module &module) {
  for (llvm::Function &function : module)
    if (!function.isDeclaration() && !knownNameOf(&function).empty()) {
      function.deleteBody();
      function.setComdat(nullptr);
    }
}

WideScope lowerGroupCalls(const ThreadBody &body, const Replay &replay) {
  const std::vector<llvm::CallInst *> calls = instructionsOf<llvm::CallInst>(body.function());
  const bool meetsGrid = llvm::any_of(calls, [](const llvm::CallInst *call) {
    return knownNameOf(call->getCalledFunction()) == "grid_group::sync";
  });
  const Triple cluster = replay.cluster.value_or(Triple{1, 1, 1});
  WideScope scope = meetsGrid ? WideScope::Grid : WideScope::None;
  for (llvm::CallInst *call : calls) {
    const std::string name = knownNameOf(call->getCalledFunction());
    if (!llvm::StringRef(name).contains("_group::"))
      continue;
    llvm::IRBuilder<> builder(call);
    llvm::Value *result = nullptr;
    if (name.starts_with("cluster") && (meetsGrid || cluster[1] * cluster[2] != 1)) {
      body.halt(builder, "uses a cluster that has several axes, or one beside the grid's barrier");
    } else if (name.ends_with("sync")) {
      body.callMonitor(builder, "monitorWideBarrier", builder.getVoidTy());
      scope = std::max(scope, WideScope::Cluster);
    } else {
      result = builder.getInt32(cluster[0]);
      if (name.ends_with("block_rank"))
        result = builder.CreateURem(body.readRegister(builder, "ctaid.x"), result);
    }
    replaceInstruction(*call, result);
  }
  return scope;
}

bool lowerMatrixCall(const ThreadBody &body, llvm::CallInst &call) {
  const std::string name = knownNameOf(call.getCalledFunction());
  if (name.empty())
    return false;
  const bool isStore = name == "store_matrix_sync";
  if (isStore || name == "load_matrix_sync") {
    const std::optional<Tile> tile = tileOf(*call.getCalledFunction());
    if (!tile || (!tile->isRowMajor && call.arg_size() < 4))
      return false;
    touchTile(body, call, *tile, isStore);
  }
  if (llvm::IRBuilder<> builder(&call); !isStore)
    builder.CreateStore(body.invent(builder, builder.getInt8Ty()), call.getArgOperand(0));
  replaceInstruction(call, nullptr);
  return true;
}

} // namespace indexlint::runtime
