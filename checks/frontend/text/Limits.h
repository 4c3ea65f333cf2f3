#pragma once

#include <cstddef>

// docs/projects.md lists these.

namespace indexlint::frontend {

constexpr unsigned kMaxBracketDepth = 1024;
constexpr unsigned kMaxTemplateDepth = 1024;
/// Of the syntax tree, for the instantiations that the code asks for and for those that are made
/// up.
constexpr size_t kMaxTemplateBytes = size_t{448} << 20;
constexpr size_t kMaxMadeUpTemplateBytes = size_t{128} << 20;
/// Past this, each template gets only so many more instantiations.
constexpr size_t kAmpleTemplateBytes = size_t{288} << 20;
constexpr unsigned kMostLateBodies = 8;
/// Clang's own.
constexpr unsigned kMaxIncludeDepth = 200;
constexpr unsigned kMaxErrors = 20'000;
constexpr unsigned kMaxResponseFileDepth = 16;
constexpr unsigned kMaxArguments = 100'000;
constexpr unsigned kMaxJsonDepth = 64;
/// How many files and folders the search for a project's own headers looks at.
constexpr unsigned kMaxRepositoryEntries = 200'000;

} // namespace indexlint::frontend
