#include "checks/model/program/Ptx.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace indexlint::ptx {
namespace {

using llvm::StringRef;

/// By the beginnings of opcodes, up to a dot. The first row that fits counts.
constexpr std::pair<Effect, llvm::StringLiteral> kEffects[] = {
    {Effect::Unknown, "st.async st.bulk red.async"},
    {Effect::Arithmetic,
     "abs add addc and bfe bfi bfind bmsk brev clz cnot copysign cos createpolicy cvt div dp2a "
     "dp4a "
     "ex2 fma fns isspacep istypep lg2 lop3 mad mad24 madc max min mov mul mul24 neg not or popc "
     "prmt rcp rem rsqrt sad selp set setp shf shl shr sin slct sqrt sub subc szext tanh testp xor "
     "vabsdiff vadd vmad vmax vmin vset vshl vshr vsub vabsdiff2 vadd2 vavrg2 vmax2 vmin2 vset2 "
     "vsub2 vabsdiff4 vadd4 vavrg4 vmax4 vmin4 vset4 vsub4"},
    {Effect::AddressConversion, "cvta"},
    {Effect::None,
     "fence.proxy fence.mbarrier_init membar.proxy nanosleep pmevent prefetch prefetchu "
     "applypriority "
     "setmaxnreg cp.async.bulk.commit_group cp.async.bulk.wait_group cp.async.bulk.prefetch"},
    {Effect::Fence, "fence membar"},
    {Effect::OwnWait, "griddepcontrol cp.async.commit_group cp.async.wait_group cp.async.wait_all"},
    {Effect::Sample, "tex tld4 txq suld suq"},
    {Effect::Collective, "activemask elect match mma movmatrix redux shfl vote wmma.mma"},
    {Effect::Load, "ld ldu"},
    {Effect::Store, "st mbarrier.inval"},
    {Effect::Atomic, "atom red"},
    {Effect::AsynchronousCopy, "cp.async.ca cp.async.cg"},
    {Effect::BulkCopy, "cp.async.bulk.shared::cluster.global cp.async.bulk.shared::cta.global"},
    {Effect::OtherRead, "ldmatrix wmma.load"},
    {Effect::ClusterBarrier, "barrier.cluster"},
    {Effect::MemoryBarrier, "mbarrier cp.async.mbarrier.arrive"},
    {Effect::WarpBarrier, "bar.warp"},
    // Without `.aligned`, the threads may wait at different instructions.
    {Effect::BlockBarrier, "bar.sync bar.red bar.cta.sync bar.cta.red barrier.sync.aligned "
                           "barrier.cta.sync.aligned"},
    {Effect::BlockArrival, "bar barrier"},
    {Effect::Branch, "bra brx"},
    {Effect::Exit, "exit trap"},
};

/// Takes what stands before an instruction.
void skipPreamble(StringRef &rest) {
  for (size_t before = SIZE_MAX; rest.size() != before;) {
    before = rest.size();
    rest = rest.ltrim("{}; \t\r\n");
    const StringRef word = rest.take_until(
        [](char letter) { return letter == ':' || letter == ';' || llvm::isSpace(letter); });
    const StringRef after = rest.drop_front(word.size()).ltrim(" \t");
    if (rest.starts_with("//"))
      rest = rest.split('\n').second;
    else if (rest.starts_with("/*"))
      rest = rest.split("*/").second;
    else if (rest.starts_with("."))
      rest = rest.split(';').second;
    else if (after.starts_with(":") && !after.starts_with("::"))
      rest = after.drop_front();
  }
}

StringRef takeWord(StringRef &rest) {
  const StringRef word = rest.take_until(
      [](char letter) { return llvm::isSpace(letter) || StringRef("[{%").contains(letter); });
  rest = rest.drop_front(word.size()).ltrim();
  return word;
}

Instruction parse(StringRef text) {
  Instruction instruction;
  if (text.consume_front("@")) {
    instruction.predicate = text.take_until(llvm::isSpace);
    text = text.drop_front(instruction.predicate.size()).ltrim();
  }
  instruction.opcode = takeWord(text);
  int depth = 0;
  size_t begin = 0;
  for (size_t at = 0; at <= text.size() && !text.empty(); ++at) {
    if (at == text.size() || (text[at] == ',' && depth == 0)) {
      instruction.operands.push_back(text.slice(begin, at).trim());
      begin = at + 1;
    } else if (StringRef("[{(").contains(text[at])) {
      ++depth;
    } else if (StringRef("]})").contains(text[at])) {
      --depth;
    }
  }
  return instruction;
}

} // namespace

Effect Instruction::effect() const {
  for (const auto &[effect, beginnings] : kEffects)
    for (const StringRef beginning : llvm::split(beginnings, ' '))
      if (StringRef rest = opcode;
          rest.consume_front(beginning) && (rest.empty() || rest.front() == '.'))
        return effect;
  return Effect::Unknown;
}

bool Instruction::has(StringRef qualifier) const {
  return llvm::is_contained(llvm::split(opcode, '.'), qualifier);
}

unsigned Instruction::width() const {
  unsigned lanes = 1;
  unsigned bits = 0;
  for (StringRef qualifier : llvm::split(opcode, '.')) {
    const bool isPair = qualifier.consume_back("x2");
    unsigned number = 0;
    if (qualifier.drop_while(llvm::isAlpha).getAsInteger(10, number))
      continue;
    if (qualifier.starts_with('v'))
      lanes = number;
    else if (StringRef("bsuf").contains(qualifier.front()))
      bits = number * (isPair ? 2 : 1);
  }
  return lanes * bits / 8;
}

Strength Instruction::strength() const {
  Strength strength{.ordering =
                        effect() == Effect::Fence ? Ordering::AcquireRelease : Ordering::Legacy};
  if (has("cta") || has("cluster"))
    strength.scope = has("cta") ? Scope::Block : Scope::Cluster;
  for (const auto &[qualifier, ordering] :
       {std::pair("relaxed", Ordering::Relaxed), std::pair("acquire", Ordering::Acquire),
        std::pair("release", Ordering::Release), std::pair("acq_rel", Ordering::AcquireRelease)})
    strength.ordering = has(qualifier) ? ordering : strength.ordering;
  return strength;
}

llvm::SmallVector<Instruction, 1> instructionsIn(StringRef text) {
  llvm::SmallVector<Instruction, 1> instructions;
  for (skipPreamble(text); !text.empty(); skipPreamble(text)) {
    const auto [statement, rest] = text.split(';');
    instructions.push_back(parse(statement.rtrim()));
    text = rest;
  }
  return instructions;
}

} // namespace indexlint::ptx
