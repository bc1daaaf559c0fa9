#include "experiment/design/trial_order.h"

#include <algorithm>
#include <format>
#include <map>
#include <numeric>
#include <ranges>
#include <utility>

#include "core/base/random.h"
#include "core/study/design_problem.h"
#include "experiment/design/run_limit.h"

namespace gazewright::experiment {
namespace {

struct TrialBlock {
  std::string name;
  std::vector<const Trial*> practice_trials;
  std::vector<const Trial*> main_trials;
};

// Returns the non-empty blocks of `list` in their unshuffled order. Practice trials without a block come first.
std::vector<TrialBlock> groupIntoBlocks(std::span<const Trial> trials, const ProtocolSettings& protocol,
                                        const std::string& list) {
  std::vector<TrialBlock> blocks(1);
  std::map<std::string, std::size_t> index_by_name;
  const auto get_block = [&](const std::string& name) -> TrialBlock& {
    const auto [entry, is_new] = index_by_name.try_emplace(name, blocks.size());
    return is_new ? blocks.emplace_back(name) : blocks[entry->second];
  };
  for (const BlockSpec& block : protocol.blocks) get_block(block.name);
  for (const Trial& trial : trials) {
    if (!isInList(trial, list)) continue;
    const std::string name = protocol.getBlockName(trial);
    TrialBlock& block = name.empty() && trial.practice ? blocks.front() : get_block(name);
    (trial.practice ? block.practice_trials : block.main_trials).push_back(&trial);
  }
  std::erase_if(blocks,
                [](const TrialBlock& block) { return block.practice_trials.empty() && block.main_trials.empty(); });
  if (!protocol.blocks.empty()) {
    std::ranges::stable_partition(blocks, [&](const TrialBlock& block) {
      return block.main_trials.empty() && !std::ranges::contains(protocol.blocks, block.name, &BlockSpec::name);
    });
  }
  return blocks;
}

bool isBlockShuffled(const TrialBlock& block, const ProtocolSettings& protocol) {
  const auto spec = std::ranges::find(protocol.blocks, block.name, &BlockSpec::name);
  return spec == protocol.blocks.end() ? protocol.shuffle : spec->shuffle.value_or(protocol.shuffle);
}

// Returns the index of each main trial's level of `protocol.max_run_column`. Throws DesignError if the limit cannot be
// met.
std::vector<std::size_t> encodeRunConditions(const TrialBlock& block, const ProtocolSettings& protocol,
                                             const std::string& list) {
  const std::string& column = protocol.max_run_column;
  std::map<std::string, std::size_t> index_by_level;
  std::vector<std::size_t> conditions;
  conditions.reserve(block.main_trials.size());
  for (const Trial* trial : block.main_trials) {
    const auto level = trial->findCell(column);
    if (!level) {
      throw DesignError({.key = "max_run_column",
                         .message = std::format("max_run_column is \"{}\", expected a column of trials.csv", column)});
    }
    conditions.push_back(index_by_level.try_emplace(*level, index_by_level.size()).first->second);
  }
  const auto excessive = findExcessiveCondition(conditions, protocol.repetitions, protocol.max_run_length);
  if (!excessive) return conditions;
  const std::size_t count = std::ranges::count(conditions, *excessive) * protocol.repetitions;
  const std::size_t total_count = conditions.size() * protocol.repetitions;
  const Trial& example = *block.main_trials[std::ranges::find(conditions, *excessive) - conditions.begin()];
  throw DesignError(
      {.key = "max_run_length",
       .column = column,
       .message = std::format("max_run_length is {}, but {} of the {} trials{}{} have the value \"{}\", which requires "
                              "at least {}",
                              protocol.max_run_length, count, total_count,
                              block.name.empty() ? "" : std::format(" of block \"{}\"", block.name),
                              list.empty() ? "" : std::format(" in list \"{}\"", list), *example.findCell(column),
                              total_count / (total_count - count + 1))});
}

// Returns indices into `block.main_trials`, one pass per repetition.
std::vector<std::size_t> orderMainTrials(const TrialBlock& block, const ProtocolSettings& protocol,
                                         const std::string& list, Random& random) {
  const bool is_shuffled = isBlockShuffled(block, protocol);
  if (is_shuffled && protocol.max_run_length > 0) {
    return shuffleWithRunLimit(encodeRunConditions(block, protocol, list), protocol.repetitions,
                               protocol.max_run_length, random);
  }
  std::vector<std::size_t> order;
  std::vector<std::size_t> pass(block.main_trials.size());
  for (int repetition = 0; repetition < protocol.repetitions; ++repetition) {
    std::ranges::iota(pass, 0UZ);
    if (is_shuffled) random.shuffle(pass);
    order.append_range(pass);
  }
  return order;
}

void requirePlanSize(std::span<const TrialBlock> blocks, const ProtocolSettings& protocol) {
  std::size_t trial_count = 0;
  for (const TrialBlock& block : blocks)
    trial_count += block.practice_trials.size() + block.main_trials.size() * protocol.repetitions;
  if (trial_count <= kMaxPlannedTrialCount) return;
  throw DesignError({.key = "repetitions",
                     .message = std::format("repetitions is {}, which gives {} trials, but the maximum is {}",
                                            protocol.repetitions, trial_count, kMaxPlannedTrialCount)});
}

}  // namespace

bool isInList(const Trial& trial, const std::string& list) {
  if (list.empty()) return true;
  const std::string own_list = trial.findCell(kListColumn).value_or("");
  return own_list.empty() || own_list == list;
}

void validateTrialOrder(std::span<const Trial> trials, const ProtocolSettings& protocol, const std::string& list) {
  const std::vector<TrialBlock> blocks = groupIntoBlocks(trials, protocol, list);
  requirePlanSize(blocks, protocol);
  for (const TrialBlock& block : blocks) {
    if (protocol.max_run_length > 0 && isBlockShuffled(block, protocol))
      (void)encodeRunConditions(block, protocol, list);
  }
}

std::vector<Trial> makeTrialPlan(std::span<const Trial> trials, const ProtocolSettings& protocol, std::uint64_t seed,
                                 const std::string& list) {
  std::vector<TrialBlock> blocks = groupIntoBlocks(trials, protocol, list);
  requirePlanSize(blocks, protocol);
  if (protocol.shuffle_blocks) {
    std::span<TrialBlock> main_blocks =
        std::ranges::stable_partition(blocks, [](const TrialBlock& block) { return block.main_trials.empty(); });
    Random(seed).fork("blocks").shuffle(main_blocks);
  }
  std::vector<Trial> plan;
  const auto append_trial = [&](const Trial& trial, std::size_t repetition) {
    Trial& planned_trial = plan.emplace_back(trial);
    planned_trial.repetition = static_cast<int>(repetition);
    if (!list.empty()) planned_trial.setCell(kListColumn, list);
    if (protocol.repetitions > 1 && !trial.findCell(kRepetitionColumn))
      planned_trial.setCell(kRepetitionColumn, std::to_string(repetition));
  };
  Random random = Random(seed).fork("order");
  for (const TrialBlock& block : blocks) {
    for (const Trial* trial : block.practice_trials) append_trial(*trial, 1);
    for (std::size_t position = 0; const std::size_t index : orderMainTrials(block, protocol, list, random))
      append_trial(*block.main_trials[index], 1 + position++ / block.main_trials.size());
  }
  return plan;
}

const BlockSpec* findStartingBlock(const ProtocolSettings& protocol, std::span<const Trial> plan,
                                   std::size_t trial_index) {
  const BlockSpec* block = protocol.findBlock(plan[trial_index]);
  return trial_index > 0 && protocol.findBlock(plan[trial_index - 1]) == block ? nullptr : block;
}

}  // namespace gazewright::experiment
