#pragma once

#include "meanfree/run/output.hpp"

namespace meanfree {

/// A kind of output with no keys and one row, which `row` works out on all ranks together.
inline OutputKind one_row_output(const std::string& kind, const Words& columns,
                                 const std::function<std::vector<double>(const Frame&)>& row) {
  class OneRow : public Output {
   public:
    OneRow(Words columns, std::function<std::vector<double>(const Frame&)> row)
        : columns_(std::move(columns)), row_(std::move(row)) {}
    Words columns() const override { return columns_; }
    void write(const Frame& frame) override { frame.append(row_(frame)); }

   private:
    Words columns_;
    std::function<std::vector<double>(const Frame&)> row_;
  };
  return {kind, {}, [=](const Value& /*table*/) { return std::make_unique<OneRow>(columns, row); }};
}

}  // namespace meanfree
