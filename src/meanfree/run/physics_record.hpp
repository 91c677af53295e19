// What a checkpoint keeps of its case, to tell whether a later case is the same run.
#pragma once

#include "meanfree/run/case.hpp"

namespace meanfree {

/// The same for two ways to write one value, or one table but for some keys.
std::uint64_t hash_meaning(const Value& value, const Words& but_for = {});

/// The case as TOML, less what a resumed run may change, and with a hash of its content in the place of each file.
std::string record_physics(const Value& root);

/// Throws an InputError that names the first key whose meaning differs between the case and an earlier record.
void require_same_physics(const Value& root, const std::string& record, const Path& checkpoint);

}  // namespace meanfree
