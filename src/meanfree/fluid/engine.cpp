#include "meanfree/fluid/engine.hpp"

#include "meanfree/device/cpu/parallel.hpp"

namespace meanfree::fluid {
namespace {

/// Where each row's start, or nothing if no row has any.
std::vector<Index> find_face_starts(const Problem& problem) {
  if (problem.faces.states.size() == 0) return {};
  std::vector<Index> starts(problem.settings.grid.rows() + 1);
  for (const FaceLinks::State& state : problem.faces.states.all()) starts[state.row + 1] += state.count;
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

RowRecords population_records(const Problem& problem) {
  constexpr std::array types = {hdf5::Type::float16, hdf5::Type::float32, hdf5::Type::float64};
  return {"fluid.populations", types[static_cast<int>(problem.settings.precision)], problem.partition(),
          [&problem](Index row) { return problem.map.fluid_cells_in(row) * problem.model.velocities; }};
}

}  // namespace

Engine::Engine(const Problem& problem, Index piece_bytes)
    : problem_(problem),
      balance_(problem),
      sound_depth_(problem.partition().halo()),
      face_starts_(find_face_starts(problem)),
      population_exchange_(
          problem.partition(),
          [size_of = population_records(problem).size_of, &problem](Index row) {
            return size_of(row) * bytes_of(problem.settings.precision);
          },
          piece_bytes),
      face_exchange_(problem.partition(),
                     [&](Index row) { return face_states_of(row).size() * Index{sizeof(double)}; }) {}

void Engine::advance_to(Index step, Loads& loads, bool then_survey) {
  while (step_ < step) {
    reach(1);
    const Index depth = problem_.partition().halo() == 0 ? step - step_ : sound_depth_;
    const Range steps{step_ + 1, std::min(step, step_ + depth) + 1};
    OwnLoads own;
    for (auto entry = loads.lower_bound(steps.begin); entry != loads.lower_bound(steps.end); ++entry) {
      own[entry->first].resize(problem_.map.bodies().size());
    }
    advance(steps, depth, own, then_survey && steps.end > step);
    step_ = steps.end - 1;
    sound_depth_ = depth - steps.size();
    for (auto& [number, sums] : own) loads[number] = total(std::move(sums));
  }
}

std::vector<Load> Engine::total(std::vector<LoadSum> own) const {
  problem_.ranks().sum_each(own);
  std::vector<Load> loads(own.size());
  std::ranges::transform(own, loads.begin(), &LoadSum::value);
  return loads;
}

Survey Engine::survey() {
  if (surveyed_step_ != step_) survey_ = problem_.ranks().sum(own_survey()).value();
  surveyed_step_ = step_;
  return survey_;
}

void Engine::reach(Index depth) {
  if (problem_.partition().halo() > 0 && sound_depth_ < depth) fetch_halo();
}

RowExchange::Packer Engine::face_packer(std::vector<double>& states, bool packs) const {
  return [this, &states, packs](std::span<const Index> rows, std::byte* bytes) {
    for (const Index row : rows) {
      const auto own =
          std::as_writable_bytes(std::span(states).subspan(face_states_of(row).begin, face_states_of(row).size()));
      packs ? std::copy(own.begin(), own.end(), bytes) : std::copy_n(bytes, own.size(), own.data());
      bytes += own.size();
    }
  };
}

void Engine::fetch_halo() {
  std::vector<double> states = read_face_states();
  face_exchange_.run(face_packer(states, true), face_packer(states, false));
  population_exchange_.run(std::bind_front(&Engine::read_populations, this),
                           std::bind_front(&Engine::write_populations, this));
  write_face_states(states);
  sound_depth_ = problem_.partition().halo();
}

void Engine::amend(const Amend& change) {
  const std::vector<double> face_states = read_face_states();
  const Index length = problem_.settings.grid.cells[0];
  const Index cell_bytes = problem_.model.velocities * bytes_of(problem_.settings.precision);
  const std::vector<Index> own = problem_.partition().own_rows();
  const Index at_once = divide_up(1 << 17, length);
  for (Index first = 0; first < std::ssize(own); first += at_once) {
    const auto rows = std::span(own).subspan(first, std::min(at_once, std::ssize(own) - first));
    std::vector<CellState> states(rows.size() * length);
    std::vector<RowRequest> requests;
    std::vector<Index> starts = {0};
    for (const Index row : rows) {
      requests.push_back({row, {0, length}, &states[requests.size() * length]});
      starts.push_back(starts.back() + problem_.map.fluid_cells_in(row) * cell_bytes);
    }
    std::vector<std::byte> records(starts.back());
    read(requests);
    read_populations(rows, records.data());
    cpu::parallel_for(std::ssize(rows), [&](Index i) { change(requests[i], records.data() + starts[i]); });
    write_populations(rows, records.data());
  }
  write_face_states(face_states);
  sound_depth_ = 0;
  surveyed_step_ = -1;
}

void Engine::save(CheckpointWriter& writer) {
  save_controls(writer);
  balance_.save(writer);
  population_records(problem_).save(writer, std::bind_front(&Engine::read_populations, this));
  std::vector<double> states = read_face_states();
  face_records().save(writer, face_packer(states, true));
}

void Engine::restore(const CheckpointReader& reader, Index step) {
  step_ = step;
  balance_.restore(reader);
  restore_controls(reader);
  std::vector<double> states = read_face_states();
  face_records().restore(reader, face_packer(states, false));
  population_records(problem_).restore(reader, std::bind_front(&Engine::write_populations, this));
  write_face_states(states);
  sound_depth_ = 0;
  surveyed_step_ = -1;
}

RowRecords Engine::face_records() const {
  return {"fluid.faces", hdf5::Type::float64, problem_.partition(),
          [this](Index row) { return face_states_of(row).size(); }};
}

}  // namespace meanfree::fluid
