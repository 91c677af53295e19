// Two chemicals react and diffuse on a periodic square, and form spots that divide (Pearson 1993):
//   du/dt = D_u lap u - u v^2 + F (1 - u)
//   dv/dt = D_v lap v + u v^2 - (F + k) v
#include "meanfree/meanfree.hpp"

using namespace meanfree;

template <class On>
void simulate(On& on, const Job& job) {
  const Index n = job.setting("cells", 256);
  const Index steps = job.setting("steps", 10000);
  const Index every = job.setting("every", 1000);
  const float feed = job.setting("feed", 0.035F);
  const float kill = job.setting("kill", 0.065F);

  // The time step is 1, and the cells are as in the paper.
  const double spacing = 2.5 / 256;
  const double side = spacing * static_cast<double>(n);
  const auto spread_u = static_cast<float>(2e-5 / (spacing * spacing));
  const auto spread_v = static_cast<float>(1e-5 / (spacing * spacing));
  Domain domain(on, job.ranks(),
                {.dimensions = 2, .size = {side, side, 0}, .cells = {n, n, 1}, .periodic = {true, true}});
  Field<float> u(domain, "u", 1), v(domain, "v", 1), next_u(domain, "next u", 1), next_v(domain, "next v", 1);

  const auto first_u = u.view(on), first_v = v.view(on);
  for_each(on, "start", u, [=] MEANFREE_LAMBDA(Cell cell) {
    const bool is_seed = std::abs(cell[0] - n / 2) < 10 && std::abs(cell[1] - n / 2) < 10;
    const auto noise = static_cast<float>(0.01 * Random(0, cell[0] + n * cell[1]).normal());
    first_u[cell] = is_seed ? 0.5F + noise : 1;
    first_v[cell] = is_seed ? 0.25F + noise : 0;
  });

  for (Index step = 0;; ++step) {
    if (step == steps || (every > 0 && step % every == 0)) {
      write_vtk(job.snapshot_path("gray_scott", step), static_cast<double>(step), {u, v});
      job.print("step %ld of %ld\n", step, steps);
    }
    if (step >= steps) break;

    u.copy_halo();
    v.copy_halo();
    const auto old_u = u.view(on), old_v = v.view(on), new_u = next_u.view(on), new_v = next_v.view(on);
    for_each(on, "react", u, [=] MEANFREE_LAMBDA(Cell cell) {
      const Cell x = Cell::along(0), y = Cell::along(1);
      const auto laplacian = [&](const FieldView<On, float>& f) {
        return f[cell - x] + f[cell + x] + f[cell - y] + f[cell + y] - 4 * f[cell];
      };
      const float reaction = old_u[cell] * old_v[cell] * old_v[cell];
      new_u[cell] = old_u[cell] + spread_u * laplacian(old_u) - reaction + feed * (1 - old_u[cell]);
      new_v[cell] = old_v[cell] + spread_v * laplacian(old_v) + reaction - (feed + kill) * old_v[cell];
    });
    swap(u, next_u);
    swap(v, next_v);
  }
}

MEANFREE_MAIN(simulate);
