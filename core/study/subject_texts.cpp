#include "core/study/subject_texts.h"

namespace gazewright::inline core {

std::string_view getPresetText(SubjectText text, Language language) {
  using Texts = EnumNames<SubjectText, kSubjectTexts.names.size()>;
  static constexpr Texts kEnglishTexts{
      {"Press the mouse button to go on.", "First comes some practice.",
       "That was the practice. Now the experiment begins.", "Take a short break, with your head still on the rest.",
       "Dots will appear one after another.\nLook at the middle of each until it goes, and keep your head still.",
       ("Keep looking at the dot, and move your head by about a finger's width:\n"
        "left and right, up and down, then forward and back.\nWhen the dot jumps, do the same again."),
       "That was the last picture.\nTo finish, look at a few dots once more.", "Thank you.",
       "Click the place that has changed.", "Press a number key, or click a number.", "Correct", "Incorrect",
       "Too slow"}};
  static constexpr Texts kGermanTexts{
      {"Drücken Sie die Maustaste, um fortzufahren.", "Zuerst kommen einige Übungsdurchgänge.",
       "Das war die Übung. Jetzt beginnt das Experiment.",
       "Machen Sie eine kurze Pause. Lassen Sie den Kopf dabei auf der Stütze.",
       ("Es erscheinen nacheinander einige Punkte.\n"
        "Schauen Sie auf die Mitte jedes Punktes, bis er verschwindet, und halten Sie den Kopf still."),
       ("Schauen Sie weiter auf den Punkt und bewegen Sie den Kopf um etwa eine Fingerbreite:\n"
        "nach links und rechts, nach oben und unten, dann vor und zurück.\nWenn der Punkt springt, wiederholen Sie "
        "das."),
       "Das war das letzte Bild.\nSchauen Sie zum Abschluss noch einmal auf einige Punkte.", "Vielen Dank.",
       "Klicken Sie auf die Stelle, die sich verändert hat.",
       "Drücken Sie eine Zifferntaste oder klicken Sie auf eine Zahl.", "Richtig", "Falsch", "Zu langsam"}};
  return (language == Language::German ? kGermanTexts : kEnglishTexts)[text];
}

}  // namespace gazewright::inline core
