#include "experiment/runner/interludes.h"

#include <algorithm>

namespace gazewright::experiment {
namespace {

bool isPeriodicBreakDue(const ProtocolSettings& protocol, std::span<const Trial> earlier_trials) {
  const auto main_trial_count = std::ranges::count(earlier_trials, false, &Trial::practice);
  return protocol.break_every > 0 && main_trial_count > 0 && !earlier_trials.back().practice &&
         main_trial_count % protocol.break_every == 0;
}

}  // namespace

std::vector<Interlude> planInterludes(const ProtocolSettings& protocol, std::span<const Trial> plan,
                                      std::size_t trial_index, std::optional<std::size_t> instructed_index) {
  using Kind = Interlude::Kind;
  const Trial& trial = plan[trial_index];
  const Trial* previous = instructed_index ? &plan[*instructed_index] : nullptr;
  const bool is_new_block = !previous || protocol.getBlockName(*previous) != protocol.getBlockName(trial);
  const BlockSpec* block = is_new_block ? protocol.findBlock(trial) : nullptr;
  std::vector<Interlude> steps;
  const auto add_text = [&](Kind kind, const std::string& text) {
    if (!text.empty()) steps.push_back({kind, text});
  };
  if (previous) {
    if (previous->practice && !trial.practice) add_text(Kind::Instructions, protocol.getText(SubjectText::PracticeEnd));
    if ((block && block->break_before) || isPeriodicBreakDue(protocol, plan.first(trial_index)))
      add_text(Kind::Break, protocol.getText(SubjectText::Break));
    if (block && block->recalibrate) steps.push_back({Kind::Recalibration});
  } else {
    add_text(Kind::Instructions, protocol.instructions);
  }
  if (block) add_text(Kind::Instructions, block->instructions);
  if (!trial.practice || (previous && previous->practice)) return steps;
  const std::string practice_text = protocol.getText(SubjectText::PracticeStart);
  if (steps.empty() || steps.back().kind != Kind::Instructions) {
    add_text(Kind::Instructions, practice_text);
  } else if (!practice_text.empty()) {
    steps.back().text += "\n\n" + practice_text;
  }
  return steps;
}

}  // namespace gazewright::experiment
