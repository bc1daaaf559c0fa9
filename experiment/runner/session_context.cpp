#include "experiment/runner/session_context.h"

#include <algorithm>
#include <limits>

namespace gazewright::experiment {

ScreenContent SessionContext::makeMaskScreen(const Placement& placement) const {
  ScreenContent content = makeBlankScreen();
  content.mask = placement;
  content.text = getProtocol().getText(SubjectText::LocateChange);
  content.expects_press = content.expects_location = true;
  return content;
}

void SessionContext::showInstructions(const std::string& text) const {
  constexpr double kNonInteractiveDurationMs = 500;
  ScreenContent content = makeBlankScreen();
  content.text = text + "\n\n" + getProtocol().getText(SubjectText::Continue);
  content.expects_press = true;
  const auto is_continue = [&](const InputEvent& input) {
    const bool is_continue_key =
        frame_loop.hasSubjectKeys() && (input.key.name == "space" || input.key.name == "enter");
    return input.kind == InputEvent::Kind::Press || input.kind == InputEvent::Kind::Continue || is_continue_key;
  };
  frame_loop.presentFor(content, is_interactive ? std::numeric_limits<double>::infinity() : kNonInteractiveDurationMs,
                        [&](const FrameLoop::Frame& frame) {
                          frame_loop.clearHistory();
                          return is_interactive && std::ranges::any_of(frame.inputs, is_continue);
                        });
}

}  // namespace gazewright::experiment
