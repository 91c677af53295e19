#pragma once

#include "meanfree/device/device.hpp"
#include "meanfree/domain/decomposition.hpp"
#include "meanfree/domain/ranks.hpp"
#include "meanfree/domain/space.hpp"

namespace meanfree {

/// A space, shared out among the ranks, each with its device. It must outlive its fields and particles.
class Domain {
 public:
  /// What lies in a domain, and moves with its cuts. All ranks make their members in one order.
  class Member {
   public:
    Member(const Member&) = delete;
    Member& operator=(const Member&) = delete;

    Domain& domain() const { return domain_; }

   protected:
    explicit Member(Domain& domain) : domain_(domain) { domain_.members_.push_back(this); }
    ~Member() { std::erase(domain_.members_, this); }

   private:
    friend Domain;
    virtual void follow_cuts(const Decomposition& before) = 0;

    Domain& domain_;
  };

  /// With equal volumes. Throws an InputError for a space that is not a box.
  Domain(Device& device, const Ranks& ranks, const Space& space);
  Domain(Device& device, const Ranks& ranks, const Space& space, Decomposition decomposition);
  Domain(const Domain&) = delete;
  Domain& operator=(const Domain&) = delete;

  Device& device() const { return device_; }
  const Ranks& ranks() const { return ranks_; }

  /// Unused axes have one cell, and without `cells` the others have very many.
  const Space& space() const { return space_; }
  bool has_cells() const { return has_cells_; }

  const Decomposition& decomposition() const { return decomposition_; }
  const CellBox& own_cells() const { return decomposition_.box(ranks_.rank()); }

  /// Collective. Cuts the space anew for equal work, and moves all members to their new ranks.
  void balance(const Decomposition::Weigh& weigh);

  /// The same for given cuts.
  void adopt(Decomposition decomposition);

 private:
  Device& device_;
  Ranks ranks_;
  bool has_cells_;
  Space space_;
  Decomposition decomposition_;
  std::vector<Member*> members_;
};

}  // namespace meanfree
