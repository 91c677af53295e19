#include "meanfree/grid/field.hpp"
#include "support/ranks.hpp"

namespace meanfree {
namespace {

template <class On>
class FieldsTogether : public OnBackEnd<On> {};
TYPED_TEST_SUITE(FieldsTogether, LaunchingBackEnds, BackEndNames);

using Pair = Vec<Index, 2>;

template <class On>
void number_cells(On& on, Field<Pair>& field) {
  const auto view = field.view(on);
  const CellBox all = box_up_to(field.domain().space().cells);
  for_each(on, "number", field, [=] MEANFREE_LAMBDA(Cell cell) { view[cell] = Pair{1, place_in(all, cell)}; });
}

/// What a held cell stands for, or nothing past a face.
Pair expected_at(const Space& space, Cell cell) {
  for (int a = 0; a < 3; ++a) cell[a] = space.periodic[a] ? modulo(cell[a], space.cells[a]) : cell[a];
  return contains(box_up_to(space.cells), cell) ? Pair{1, place_in(box_up_to(space.cells), cell)} : Pair{};
}

void expect_numbered(const Field<Pair>& field) {
  std::vector<Pair> values(volume(field.held_cells()));
  field.FieldBase::read(field.held_cells(), values.data());
  std::vector<Pair> expected;
  for_each_cell(field.held_cells(),
                [&](const Cell& cell) { expected.push_back(expected_at(field.domain().space(), cell)); });
  EXPECT_TRUE(values == expected);
}

TYPED_TEST(FieldsTogether, HalosHoldTheCellsTheyStandForAndFollowNewCuts) {
  for_random_trials(25, [&](Dice& dice) {
    Domain domain(this->on(), world(), dice.space(static_cast<int>(dice.whole(1, 3)), 7));
    Field<Pair> field(domain, "numbers", dice.whole(0, dice.chance(0.2) ? 9 : 2));
    number_cells(this->on(), field);
    field.copy_halo();
    expect_numbered(field);
    domain.balance(Decomposition::weigh_boxes([](const CellBox& box) {
      double work = 0;
      for_each_cell(box, [&](const Cell& cell) { work += std::pow(3, cell[0] - cell[1]); });
      return work;
    }));
    expect_numbered(field);
    field.clear();
    number_cells(this->on(), field);
    field.copy_halo();
    expect_numbered(field);
  });
}

TYPED_TEST(FieldsTogether, ASumBringsEachHaloCellHomeOnce) {
  for_random_trials(25, [&](Dice& dice) {
    Domain domain(this->on(), world(), dice.space(static_cast<int>(dice.whole(1, 3)), 7));
    const Space& space = domain.space();
    Field<float> field(domain, "ones", dice.whole(1, dice.chance(0.2) ? 9 : 2));
    field.fill(1);
    field.sum_halo();
    std::vector<float> copies(volume(box_up_to(space.cells)));
    for (const CellBox& held : world().gather_to_all(std::vector{field.held_cells()})) {
      for_each_cell(held, [&](const Cell& cell) {
        copies[expected_at(space, cell)[1]] += static_cast<float>(expected_at(space, cell)[0]);
      });
    }
    std::vector<float> expected;
    for_each_cell(domain.own_cells(),
                  [&](const Cell& cell) { expected.push_back(copies[expected_at(space, cell)[1]]); });
    EXPECT_EQ(field.read(), expected);
    EXPECT_EQ(field.sum(), std::reduce(copies.begin(), copies.end()));
    EXPECT_EQ(field.reduce(Reduction::max), std::ranges::max(copies));
    Index past = 0;
    for_each_cell(field.held_cells(), [&](const Cell& cell) { past += cell[0] >= space.cells[0] ? 1 : 0; });
    EXPECT_EQ(volume(field.cells_past(0, true)), past);
  });
}

}  // namespace
}  // namespace meanfree
