#pragma once

#include "checks/model/program/Operator.h"
#include "checks/model/program/ScalarType.h"
#include "checks/model/program/SourceRange.h"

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

/// How far a barrier reaches.
enum class Scope : uint8_t { Warp, Block, Grid };

enum class Builtin : uint8_t { ThreadIdx, BlockIdx, BlockDim, GridDim };

/// What is in memory that no store in sight has written.
enum class Filling : uint8_t { Uninitialised, Zero, Input, Parameter, External, Opaque };

/// Operands are in parentheses; `value`, `detail` and `text` are members of the node.
enum class Op : uint8_t {
  Constant, ///< `value`; for a float, the bits of a double.
  Unknown,  ///< (what it depends on...); `detail` is an Opacity, `text` names it.
  Input,    ///< A size from outside. With (owner, key), the same one each time.
  Property, ///< (lowest, highest, typical): a property of the device.
  Builtin,  ///< `detail` is a Builtin, `value` the axis.
  Binary,   ///< (a, b); `detail` is an Operator. And and Or short-circuit.
  Not,      ///< (condition)
  Cast,     ///< (value)
  Ceil,     ///< (value)
  Floor,    ///< (value)
  Named,    ///< (value); `text` is the constant's name.
  Bind,     ///< (value): yields it, and keeps it in register `value`.
  Bound,    ///< What register `value` holds.

  Declare,    ///< Begins the life of local `value` and yields its address.
  Local,      ///< The address of local `value`.
  Global,     ///< The address of global `value`.
  Function,   ///< The address of function `value`.
  Text,       ///< The address of a string literal.
  Allocate,   ///< (bytes); `detail` is a MemorySpace, `text` names the buffer.
  Offset,     ///< (pointer, index): the pointer moved by index * `value` bytes.
  Load,       ///< (address); `text` is its spelling, `detail` is 1 if it is volatile.
  Store,      ///< (address, value): yields the value; `text` names the target.
  Atomic,     ///< (address, operands...): yields the old value of those `value` bytes.
  Copy,       ///< (to, from) with layout `value`.
  CopyBytes,  ///< (to, from, bytes)
  Fill,       ///< (address, bytes); `detail` is a Filling.
  NameFields, ///< (address): gives the name `text` to the integers stored there.

  Call,    ///< (function, arguments...); `detail` is a Cooperation.
  Launch,  ///< (kernel, &grid, &block, shared bytes, arguments...); see LaunchStyle in `detail`.
           ///< If `value` is 1, the address of a cluster's extents comes last.
  OptIn,   ///< (kernel, bytes): raises the kernel's limit of dynamic shared memory.
  Barrier, ///< `detail` is a Scope; `value` is 1 if only some of that scope may take part.
  Unseen,  ///< (what it is given...): inline PTX or, if `detail` is 1, code with errors. `value`
           ///< is a Cooperation.

  Sequence, ///< (steps...): yields the last.
  If,       ///< (condition, then, else): yields the branch taken, unless void.
  Loop,     ///< (condition, body, step); `detail` is 1 if the body runs before the first test.
  Switch,   ///< (value, cases...)
  Case,     ///< (body, constants...); `detail` is 1 if it is also the default.
  Label,    ///< (statement); `value` numbers it.
  Goto,     ///< Forwards to label `value`.
  Break,
  Continue,
  Return, ///< (value?)
  Abort,  ///< The path ends: a failed assertion, a throw, an exit.
};

/// Which other threads code that is not followed may work with.
enum class Cooperation : uint8_t {
  AnyThreads,
  None,
  Block, ///< Those of its block, of whose place in the grid it knows only what it is told.
};

enum class LaunchStyle : uint8_t {
  Direct,
  PackedArguments, ///< The one argument is an array of pointers to the real ones.
};

struct Node {
  Op op = Op::Sequence;
  uint8_t detail = 0;
  ScalarType type;
  int64_t value = 0;
  SourceRange range;
  std::string text;
  std::vector<NodeId> operands;

  auto fields() { return std::tie(op, detail, type, value, range, text, operands); }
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

  auto fields() { return std::tie(bytes, leaves, isComplete); }
};

struct Variable {
  std::string name;
  SourceRange range;
  /// Absent for an array of unknown bound.
  std::optional<uint64_t> bytes;

  auto fields() { return std::tie(name, range, bytes); }
};

/// Parameter i is kept in local i.
struct Parameter {
  ScalarType type;
  /// For a struct passed by value, whose address the parameter holds.
  std::optional<uint32_t> layout;
  /// For a pointer or reference, whether the function may write through it.
  bool isWritable = false;
  /// The size of what it points to, where that is one object and not the start of an array.
  std::optional<uint64_t> targetBytes;
  /// Whether it is, or refers to, a `dim3`, whose name may tell a grid from a block.
  bool isDim3 = false;

  auto fields() { return std::tie(type, layout, isWritable, targetBytes, isDim3); }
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
  Definition definition = Definition::Elsewhere;
  bool isKernel = false;
  bool isExported = false;
  std::vector<Parameter> parameters;
  std::vector<Variable> locals;
  uint32_t registerCount = 0;
  std::vector<Node> nodes;
  NodeId body = 0;
  /// From `__launch_bounds__`.
  std::optional<uint32_t> maxThreads;
  /// From `__cluster_dims__`.
  std::optional<std::array<uint32_t, 3>> cluster;

  bool isMain() const { return linkName == "main"; }
  auto fields() {
    return std::tie(name, linkName, range, definition, isKernel, isExported, parameters, locals,
                    registerCount, nodes, body, maxThreads, cluster);
  }
};

struct Global {
  Variable variable;
  std::string linkName;
  MemorySpace space = MemorySpace::Host;
  bool isExported = false;
  bool isDynamicShared = false;
  bool isConst = false;
  /// Whether this file writes it or lets its address escape.
  bool isModified = false;
  /// A function that initialises the object whose address it is given.
  std::optional<uint32_t> initialiser;

  auto fields() {
    return std::tie(variable, linkName, space, isExported, isDynamicShared, isConst, isModified,
                    initialiser);
  }
};

struct Program {
  /// The main file first.
  std::vector<std::string> files;
  std::vector<Function> functions;
  std::vector<Global> globals;
  std::vector<Layout> layouts;

  auto fields() { return std::tie(files, functions, globals, layouts); }
};

} // namespace indexlint
