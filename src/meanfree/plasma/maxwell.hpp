#pragma once

#include <deque>

#include "meanfree/plasma/maxwell_kernels.hpp"
#include "meanfree/plasma/self_field.hpp"

namespace meanfree::plasma {

/// The fields and their steps. Between steps, E is at the present time and B is half a step to either side, and their
/// halos are up to date. All is collective.
template <class Real>
class Maxwell {
 public:
  /// `layout` follows the window.
  Maxwell(Domain& domain, const Problem& problem, const Layout& layout);

  /// Sets the fields of step 0.
  void start(const std::vector<SelfField>& bunches);

  /// From this step to the next, with the current in `j`.
  void advance(Index step);

  /// For after the window has moved a cell up or down its axis.
  void follow_window(Index direction);

  /// For after the own cells have been set.
  void refresh();

  /// Sets a component of E or B, at the present time, to `value(cell)` for the window's cells from its corner on.
  void set(int component, const std::function<double(const Cell&)>& value);

  /// In the own cells.
  void subtract(Field<Real>& field, Field<Real>& amount);

  /// The case's binomial passes, on the own cells.
  void smooth(Field<Real>& field);

  /// Sets these laboratory cells of a field to zero, in the halo too.
  void clear(Field<Real>& field, const CellBox& box);

  /// A new one that is laid out as E. It lives as long as this, and may be part of the `state`.
  Field<Real>& add_field(const std::string& name, bool is_state);

  /// All that a checkpoint needs.
  const std::vector<Field<Real>*>& state() const { return state_; }
  const Differences<Real>& narrow_differences() const { return narrow_; }

 private:
  Components<Real> add_components(const std::string& name);
  std::vector<Field<Real>*> holders_of(int component) const;
  void set_initial(const CellBox& box);
  void add_initial(const SelfField& bunch);
  void add_change_of_b(Real steps, const Components<Real>& from, const Components<Real>& to);
  void finish(const Update<Real>& update, double step);
  void absorb_in_layers(const Update<Real>& update);
  void emit_lasers(const Update<Real>& update, double step);
  void apply_walls(const Components<Real>& field, bool is_b);
  void share(const Components<Real>& field, bool is_b);
  void update_b(double step);

  Domain& domain_;
  const Problem& problem_;
  const Layout& layout_;
  Differences<Real> narrow_;
  Differences<Real> wide_;
  std::deque<Field<Real>> fields_;
  std::vector<Field<Real>*> state_;
  std::array<std::array<Field<Real>*, 4>, 6> memories_{};  ///< By face: two for E, and two for B.
  Field<Real>* spare_ = nullptr;

 public:
  Components<Real> e;
  Components<Real> earlier_b;
  Components<Real> later_b;
  Components<Real> j;                       ///< Over the last step.
  Field<Real>* first_divergence = nullptr;  ///< Of the given E, unless that is uniform.
};

}  // namespace meanfree::plasma
