#pragma once

#include "checks/model/order/Order.h"
#include "checks/model/program/Operator.h"
#include "checks/model/program/OrderOps.h"
#include "checks/model/program/ScalarType.h"
#include "checks/model/program/SourceRange.h"
#include "checks/model/program/Target.h"

#include "llvm/ADT/SmallVector.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

// The small form of a file's functions. Every value is a scalar: a struct lives in memory and is
// known by its address. `fields()` lists what Serialize.h writes.

namespace indexlint {

using NodeId = uint32_t;

enum class MemorySpace : uint8_t { Host, Global, Shared, Constant, Local };

enum class Builtin : uint8_t { ThreadIdx, BlockIdx, BlockDim, GridDim, ClusterDim };

/// What is in memory that no store in sight has written.
enum class Filling : uint8_t { Uninitialised, Zero, Input, Parameter, External, Opaque };

/// What a buffer holds, as a whole, when a kernel starts.
enum class Background : uint8_t { Unknown, Zeros, Unset };

/// Operands are in parentheses; `value`, `detail` and `text` are members of the node.
enum class Op : uint8_t {
  Constant,  ///< `value`; for a float, the bits of a double.
  Unknown,   ///< (what it depends on...); `detail` is an Opacity, `text` names it.
  Input,     ///< A size from outside. With (text), the same one each time. `detail` is 1 if that
             ///< is the address of a string object.
  Property,  ///< (lowest, highest, typical): a property of the device.
  Status,    ///< What a call into CUDA's libraries returns: 0, unless it fails.
  OnDevice,  ///< (value): as device code sees it. The host may see another.
  Builtin,   ///< `detail` is a Builtin, `value` the axis.
  Binary,    ///< (a, b); `detail` is an Operator. And and Or short-circuit.
  Not,       ///< (condition)
  IsCertain, ///< (condition): false unless the condition is known to hold.
  Cast,      ///< (value); `detail` is 1 to or from an address within shared memory.
  Ceil,      ///< (value)
  Floor,     ///< (value)
  Named,     ///< (value); `text` is the constant's name.
  Bind,      ///< (value): yields it, and keeps it in register `value`.
  Bound,     ///< What register `value` holds.

  Declare,   ///< Begins the life of local `value` and yields its address.
  Local,     ///< The address of local `value`.
  Global,    ///< The address of global `value`. `detail` is 1 where the host names one of the
             ///< device: it then gets a symbol, which no kernel can use.
  Function,  ///< The address of function `value`.
  Text,      ///< The address of a string literal. If `value` is 1, `text` has its bytes.
  Absent,    ///< (what it depends on...): the address of a value that a missing header would have
             ///< explained. `detail` is an AbsentKind, `value` a hash of its name.
  Allocate,  ///< (bytes); `detail` is a MemorySpace, `text` names the buffer, `value` has flags.
  Free,      ///< (pointer)
  Pin,       ///< (pointer): lets kernels reach that host memory. For a symbol, yields its address.
  Grow,      ///< (pointer): the allocation grows where it is, to a size that is not followed.
  Subobject, ///< (pointer, bytes) or (pointer, index, extent): yields it with bounds of its own.
             ///< `detail` is a SubobjectKind, `value` the axis, `text` names the part.
  Tensor,    ///< `detail` is a TensorOp.
  Assume,    ///< What the configuration states; `detail` is an Assumption.
  Keep,      ///< (holder, values...): a library's object keeps the values out of sight.
  Remote,    ///< (pointer, rank): the same place in the shared memory of that block of the cluster.
  Offset,    ///< (pointer, index): the pointer moved by index * `value` bytes. `detail` is 1 if
             ///< that size is a guess.
  Load,      ///< (address); `text` is its spelling, `detail` is 1 if it is volatile. For a pointer,
             ///< `value` is the size of what it is declared to point to, kUntyped or kHandle.
  Store,  ///< (address, value): yields the value; `text` names the target. `detail` as for a load.
  Atomic, ///< (address, operands...): yields the old value of those `value` bytes. `detail` holds
          ///< its flags and an AtomicOp.
  Copy,   ///< (to, from) with layout `value`.
  CopyBytes, ///< (to, from, bytes); `detail` is 1 if it is done only once it is waited for.
  Transfer,  ///< (address, bytes): the runtime reads these or, if `detail` is 1, writes them.
             ///< If `value` is 1, it leaves gaps.
  Fill, ///< (address, bytes, byte?); `detail` is a Filling. With a range, it is the source's own.
        ///< `value` is 1 if the bytes come from a file.
  NameFields, ///< (address): gives the name `text` to the integers stored there.

  Call, ///< (function, arguments...); `detail` is a Cooperation. Calls with one `value` other than
        ///< 0
  ///< change nothing, and give the same result for the same arguments and memory.
  Launch,      ///< (kernel, &grid, &block, shared bytes, arguments...); `detail` holds its flags.
               ///< If `value` is 1, the address of a cluster's extents comes last. `text` is as
               ///< a function's `stamp`.
  OptIn,       ///< (kernel, value): lifts one of the kernel's limits; `detail` is a KernelLimit.
  MostThreads, ///< (kernel): the largest block that its launch bounds allow.
  Barrier,     ///< `detail` is a Scope; `value` is a BarrierKind.
  Fence,
  Gate,   ///< `detail` is a GateOp.
  Stream, ///< `detail` is a StreamOp. Only a run evaluates it.
  Warp,   ///< (mask, value, lane, width): yields what the lanes exchange; `detail` is a WarpOp,
          ///< `value` a Vote.
  Unseen, ///< (what it is given...); `detail` is an UnseenCode, `value` a Cooperation.

  Sequence, ///< (steps...): yields the last.
  If,       ///< (condition, then, else): yields the branch taken, unless void.
  Loop,     ///< (condition, body, step); `detail` is 1 if the body runs before the first test.
  Switch,   ///< (value, cases...)
  Case,     ///< (body, constants...); `detail` is 1 if it is also the default.
  Label,    ///< (statement); `value` numbers it.
  Goto,     ///< Forwards to label `value`.
  Finally,  ///< (body, clean-up): yields the body, and cleans up however that is left.
  Try,      ///< (body, handlers...); `detail` is 1 if one of them catches everything.
  Throw,
  Break,
  Continue,
  Return, ///< (value?)
  Abort,  ///< The path ends: a failed assertion, an exit.
};

/// For a pointer to `void`, and for one to a class that is never defined, such as a stream.
inline constexpr int64_t kUntyped = -1;
inline constexpr int64_t kHandle = -2;

/// Which other threads code that is not followed may work with.
enum class Cooperation : uint8_t {
  AnyThreads,
  None,
  Block, ///< Those of its block, of whose place in the grid it knows only what it is told.
};

enum class BarrierKind : uint8_t {
  Whole,
  Partial,  ///< Only some threads of the scope may take part.
  Exchange, ///< Of values between lanes. Earlier reads are done, but writes need not be visible.
};

/// For a shuffle, how its `lane` operand names the source.
enum class WarpOp : uint8_t { Meet, Index, Up, Down, Butterfly };

/// A flag of an atomic: what it leaves does not depend on what was there.
inline constexpr uint8_t kOverwrites = 1;

/// What an atomic makes of the old value and its operands. It stands above the flags.
enum class AtomicOp : uint8_t {
  Other,
  Exchange,
  CompareAndSwap,
  Increment,
  Decrement,
  Add,
  Subtract,
  Min,
  Max,
  And,
  Or,
  Xor,
};
inline constexpr unsigned kAtomicFlagBits = 1;
constexpr AtomicOp atomicOpOf(uint8_t detail) {
  return static_cast<AtomicOp>(detail >> kAtomicFlagBits);
}

/// What lanes that meet make of their values.
enum class Vote : uint8_t { Other, Ballot, Any, All };

/// A flag of an allocation: nothing has written it.
inline constexpr int64_t kStartsUnset = 1;
/// A flag of an allocation: the host cannot reach it.
inline constexpr int64_t kOnDeviceAlone = 2;
/// A flag of an allocation: it is pinned or managed.
inline constexpr int64_t kOnBothSides = 4;

/// For the first two, `text` says where the fact is written.
enum class Assumption : uint8_t {
  Condition, ///< (condition)
  Extent,    ///< (pointer, bytes)
  OfObject,  ///< (address, facts about what is there); `text` begins the names of its members.
};

enum class KernelLimit : uint8_t { SharedBytes, ClusterBlocks };

enum class SubobjectKind : uint8_t {
  Member,  ///< An array within a struct.
  Slice,   ///< What an arena handed out, or a view of a tensor.
  Carving, ///< It begins a fixed distance after another pointer, whose part may end there.
  Axis,    ///< One index of several.
};

enum class UnseenCode : uint8_t {
  Modelled, ///< Its accesses, if it has any, stand beside it.
  Errors,
  ReadingAssembly,
  WritingAssembly,
  Construct, ///< C++ that is not modelled. It may read, write and keep whatever it is given.
  Absent,  ///< A call of what is not declared. It may write through the pointers that it is given.
  Mention, ///< (address, bytes): such a call names the variable, and may take it by reference.
  Belief,  ///< (condition): such a call reads as a check of it.
  Capture, ///< On the host: later launches may go into a graph, and run at any time.
  Surface, ///< (place, values...): a write to a surface, whose bounds the hardware checks.
};

enum class AbsentKind : uint8_t { Name, Member, Element, Call };

/// An absent value may be used as a pointer, which comes first, or as a number.
inline constexpr int64_t kAbsentNumberOffset = 8;

/// What was made up to instantiate a template that nothing in sight instantiates.
enum class Guess : uint8_t {
  None,
  Types, ///< And flags, of which any may be meant.
  Numbers,
};

/// A flag of a launch: its one argument is an array of pointers to the real ones.
inline constexpr uint8_t kPackedArguments = 1;
/// A flag of a launch: it is made in a way that can ask for all blocks to run at once.
inline constexpr uint8_t kMayBeCooperative = 2;

struct Node {
  Op op = Op::Sequence;
  uint8_t detail = 0;
  ScalarType type;
  int64_t value = 0;
  SourceRange range;
  std::string text;
  llvm::SmallVector<NodeId, 4> operands;
  /// For a fence, a gate, an atomic or a volatile access.
  Strength strength = {};

  auto fields() {
    return std::tie(op, detail, type, value, range, text, operands, strength.scope,
                    strength.ordering);
  }
};

/// The scalars of a struct or array.
struct Layout {
  struct Leaf {
    uint32_t offset = 0;
    ScalarType type;
    std::string name;

    auto fields() { return std::tie(offset, type, name); }
  };

  uint64_t bytes = 0;
  std::vector<Leaf> leaves;
  /// False if there were too many to list them all.
  bool isComplete = true;
  uint32_t alignment = 1;
  /// Whether it holds an absent type, whose size is not known.
  bool isGuessed = false;

  auto fields() { return std::tie(bytes, leaves, isComplete, alignment, isGuessed); }
};

struct Variable {
  std::string name;
  SourceRange range;
  /// Absent for an array of unknown bound.
  std::optional<uint64_t> bytes;
  bool isSizeGuessed = false;

  auto fields() { return std::tie(name, range, bytes, isSizeGuessed); }
};

/// Parameter i is kept in local i.
struct Parameter {
  ScalarType type;
  /// For a struct passed by value, whose address the parameter holds.
  std::optional<uint32_t> layout;
  /// For a pointer or reference, whether the function may write through it.
  bool isWritable = false;
  /// Whether the function may keep it to write through later. `this` is taken not to be kept, nor a
  /// reference that a library is given.
  bool mayBeKept = false;
  /// The size of what it points to, where that is one object and not the start of an array.
  std::optional<uint64_t> targetBytes;
  /// Whether it is, or refers to, a `dim3`, whose name may tell a grid from a block.
  bool isDim3 = false;

  auto fields() { return std::tie(type, layout, isWritable, mayBeKept, targetBytes, isDim3); }
};

/// What the bytes of a kernel's arguments mean, beyond what its mangled name says.
struct Signature {
  /// A parameter, or a member of a type that one leads to, with its place and its type.
  struct Slot {
    std::string name;
    std::string place;

    auto operator<=>(const Slot &) const = default;
    auto fields() { return std::tie(name, place); }
  };

  std::vector<Slot> slots;
  /// A hash of the text of the lambdas among those types; empty if there is none.
  std::string lambdas;

  auto fields() { return std::tie(slots, lambdas); }
};

enum class Definition : uint8_t {
  Elsewhere, ///< The project's own function, only declared in this file.
  Library,   ///< Declared in a system header; its body is not followed.
  Here,
  Broken, ///< Defined here, but with errors that may hide what it does.
};

struct Function {
  std::string name;
  /// The mangled name, by which files are joined and the runtime mode finds a kernel.
  std::string linkName;
  SourceRange range;
  /// Where it is written, if that is in a macro, which may stamp out many like it.
  std::string stamp;
  Definition definition = Definition::Elsewhere;
  bool isKernel = false;
  bool isExported = false;
  /// A virtual method or a call operator, which may run with no call in sight that names it.
  bool isCalledIndirectly = false;
  /// For a library's function, whether it may run the program's own code.
  bool mayCallBack = false;
  /// For a library's function, whether it has a body that a run can follow.
  bool hasModel = false;
  bool mayThrow = false;
  /// Its text depends on `__CUDA_ARCH__`, and was read for the device. The host's may differ.
  bool differsOnHost = false;
  /// It uses members of packed structs, which need not be aligned.
  bool usesPackedMembers = false;
  /// Whether it returns a pointer to write through: as it is, in a struct or in a parameter.
  bool handsOutMemory = false;
  Guess guess = Guess::None;
  /// For a kernel of which the preprocessor has left nothing that matters, the code that it
  /// dropped.
  SourceRange droppedBody;
  std::vector<Parameter> parameters;
  std::vector<Variable> locals;
  uint32_t registerCount = 0;
  std::vector<Node> nodes;
  NodeId body = 0;
  /// From `__launch_bounds__`.
  std::optional<uint32_t> maxThreads;
  /// From `__block_size__`, which overrides the launch's. The grid is then given in clusters.
  std::optional<std::array<uint32_t, 3>> block;
  /// For a method, the one of its class that has the list below.
  std::optional<uint32_t> firstMethod;
  /// The constructors and the methods that may change an object.
  std::vector<uint32_t> preparers;
  bool isConstructor = false;
  /// A kernel that stands for a library's, with one thread for each element.
  bool isElementwise = false;
  /// From `__cluster_dims__`.
  std::optional<std::array<uint32_t, 3>> cluster;
  /// For a kernel.
  Signature signature;
  /// The files that hold it, and the macros, constants and types that it names.
  std::vector<uint32_t> usedFiles;

  bool isMain() const { return linkName == "main"; }
  auto fields() {
    return std::tie(name, linkName, range, stamp, definition, isKernel, isExported,
                    isCalledIndirectly, mayCallBack, hasModel, mayThrow, differsOnHost,
                    usesPackedMembers, handsOutMemory, guess, droppedBody, parameters, locals,
                    registerCount, nodes, body, maxThreads, block, firstMethod, preparers,
                    isConstructor, isElementwise, cluster, signature, usedFiles);
  }
};

struct Global {
  Variable variable;
  std::string linkName;
  MemorySpace space = MemorySpace::Host;
  bool isExported = false;
  bool isDynamicShared = false;
  bool isConst = false;
  bool isManaged = false;
  /// Whether this file writes it or lets its address escape.
  bool isModified = false;
  /// A function that initialises the object whose address it is given.
  std::optional<uint32_t> initialiser;

  auto fields() {
    return std::tie(variable, linkName, space, isExported, isDynamicShared, isConst, isManaged,
                    isModified, initialiser);
  }
};

/// A launch that a library makes, or that is made in a way that is not followed.
struct ForeignLaunch {
  SourceRange range;
  std::string reason;

  auto fields() { return std::tie(range, reason); }
};

struct Program {
  /// The main file first.
  std::vector<std::string> files;
  std::vector<Function> functions;
  std::vector<Global> globals;
  std::vector<Layout> layouts;
  /// The globals whose initialisers have effects, in the order in which they run before `main`.
  std::vector<uint32_t> startup;
  std::vector<ForeignLaunch> foreignLaunches;
  Target target;
  /// Whether it lacks the bodies of some instantiations, for its size.
  bool isCutShort = false;

  auto fields() {
    return std::tie(files, functions, globals, layouts, startup, foreignLaunches, target,
                    isCutShort);
  }
};

} // namespace indexlint
