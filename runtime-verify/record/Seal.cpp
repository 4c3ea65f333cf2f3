#include "runtime-verify/record/Seal.h"

#include "checks/support/files/DraftFile.h"
#include "checks/support/files/Paths.h"
#include "checks/support/text/JsonText.h"
#include "runtime-verify/record/Format.h"

#include "llvm/Support/JSON.h"

namespace json = llvm::json;

// LLVM finds these by the types of their arguments.
// NOLINTBEGIN(misc-use-anonymous-namespace)
namespace indexlint {

static bool fromJSON(const json::Value &value, Signature::Slot &slot, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("name", slot.name) && object.map("place", slot.place);
}

static json::Value toJSON(const Signature::Slot &slot) {
  return json::Object{{"name", support::validUtf8(slot.name)},
                      {"place", support::validUtf8(slot.place)}};
}

static bool fromJSON(const json::Value &value, Signature &signature, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("slots", signature.slots) && object.map("lambdas", signature.lambdas);
}

static json::Value toJSON(const Signature &signature) {
  return json::Object{{"slots", signature.slots}, {"lambdas", signature.lambdas}};
}

namespace record {

static bool fromJSON(const json::Value &value, SealedKernel &kernel, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("signatures", kernel.signatures) &&
         object.map("twin", kernel.hadTwin);
}

static json::Value toJSON(const SealedKernel &kernel) {
  return json::Object{{"signatures", kernel.signatures}, {"twin", kernel.hadTwin}};
}

static bool fromJSON(const json::Value &value, Seal &seal, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("events", seal.events) && object.map("kernels", seal.kernels);
}
// NOLINTEND(misc-use-anonymous-namespace)

llvm::Expected<Seal> parseSeal(llvm::StringRef text) {
  constexpr int64_t kDeepest = 8;
  if (support::nestsDeeperThan(text, kDeepest))
    return llvm::createStringError("it nests too deeply");
  return json::parse<Seal>(text);
}

llvm::Error writeSeal(const Seal &seal, llvm::StringRef folder) {
  namespace fs = llvm::sys::fs;
  const std::string path = support::joinPath(folder, kSealName);
  const support::DraftFile draft(path, fs::owner_read | fs::owner_write);
  json::Object kernels;
  for (const auto &[name, kernel] : seal.kernels)
    kernels[name] = kernel;
  std::error_code error = draft.write([&](llvm::raw_ostream &out) {
    out << json::Value(json::Object{{"events", seal.events}, {"kernels", std::move(kernels)}})
        << '\n';
  });
  if (!error)
    error = draft.keepAs(path);
  return error ? llvm::createStringError("cannot write '" + path + "': " + error.message())
               : llvm::Error::success();
}

} // namespace record
} // namespace indexlint
