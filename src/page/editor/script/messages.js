// Everything that the script of the editor's page says to the designer.

const EDITOR_MESSAGES = {
  notKept: "This browser isn't keeping your work. Press Download before you close the page.",
  stopped: (cause) => `The editor has stopped: ${cause}\n\nYour work is kept. Reload the page to go on.`,
  tooMuchToOpen: "That is too much to open at once. The limit is 5,000 files and 64 MiB.",
  cannotRead: (cause) => `Those files couldn't be read: ${cause}`,
  link: "The whole level is in this link. Whoever opens it can play the level, and change their own copy.",
  linkFromDisk: "This editor was opened from your disk, so a friend needs their own copy of it. They put this at the end of its address. For a whole link, put the editor on a web site.",
  copyLink: "Copy",
  changeLevel: "Change this level",
  backToEditor: "Back to the editor",
};

