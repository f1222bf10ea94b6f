// Lets a sandbox call be spoken, where the browser can listen. After a spoken answer the next question is read out.
(() => {
  "use strict";

  const Recognition = window.SpeechRecognition ?? window.webkitSpeechRecognition;
  // Several phones on one page each bring this script.
  if (!Recognition || "canListen" in document.documentElement.dataset) return;
  document.documentElement.dataset.canListen = "";

  let spokenOn;

  document.addEventListener("click", ({ target: button }) => {
    if (!button.matches("button[data-listen]")) return;
    const { form } = button;
    const recognition = new Recognition();
    recognition.lang = "en-US";
    recognition.onstart = () => (button.textContent = "Listening…");
    recognition.onerror = () => (button.textContent = "Could not hear. Try again, or type");
    recognition.onresult = ({ results }) => {
      spokenOn = form.closest(".line").id;
      form.elements.words.value = results[0][0].transcript;
      form.requestSubmit();
    };
    window.speechSynthesis?.cancel();
    recognition.start();
  });

  document.addEventListener("htmx:afterSettle", ({ target }) => {
    if (target.id !== spokenOn) return;
    spokenOn = undefined;
    const question = target.querySelector(".talk li:last-child:not(.theirs)");
    if (question) window.speechSynthesis?.speak(new SpeechSynthesisUtterance(question.textContent));
  });
})();
