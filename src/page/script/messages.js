// Everything that the script says to the player.

const MESSAGES = {
  loading: "Loading",
  tapToPlay: "Tap to play",
  clickToPlay: "Click to play",
  browserTooOld: "This browser is too old for the game. Update it, or open the page in Chrome 91, Firefox 113, Safari 16.4 or later.",
  noWebAssembly: "This game needs WebAssembly, which this browser lacks or has turned off, as Lockdown Mode does. Open the page in another browser.",
  fileCutShort: "Part of this file is missing. Load it again, or ask the sender for a new copy.",
  stopped: (cause) => `The game has stopped: ${cause}`,
  copyRun: "Copy the run",
  copied: "Copied",
  copyByHand: "Selected: copy it",
  downloaded: (name) => `Saved as ${name}, in your downloads. You can also copy the run and send it as text.`,
  downloadMayBeBlocked: (name) => `This site may block downloads from the game. If ${name} wasn't saved, copy the run and send it as text.`,
  fullScreenMissing: "This browser has no full screen for games.",
  fullScreenForbidden: "This site doesn't allow the game to use full screen. It may have a button of its own for that.",
  fullScreenRefused: "The browser refused full screen. Choose it with a click, a tap or a key.",
};

