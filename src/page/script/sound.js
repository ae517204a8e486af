// Sound, which a browser allows only after a key, a click, a touch or, in some, a pad's button

const SAMPLE_RATE = 44100;
const buffers = new Map();
let speaker, musicLag;

function startSound() {
  if (!speaker && window.AudioContext) {
    const context = new AudioContext();
    speaker = new DynamicsCompressorNode(context, { threshold: -6, knee: 6, ratio: 20, attack: 0.001 });
    speaker.connect(context.destination);
  }
  speaker?.context.resume().catch(() => {});
}

function play(memory, [address, length, volume, beat]) {
  if (!speaker || length === 0) return;
  // A cue may wait for sound that is about to start, but cues must not pile up while it is forbidden.
  if (speaker.context.state !== "running" && (beat !== null || navigator.userActivation?.hasBeenActive === false)) return;
  let buffer = beat === null && buffers.get(address);
  if (!buffer) {
    buffer = new AudioBuffer({ length, sampleRate: SAMPLE_RATE });
    buffer.copyToChannel(new Float32Array(memory.buffer, address, length), 0);
    // Only a cue's samples stay where they are.
    if (beat === null) buffers.set(address, buffer);
  }
  const source = new AudioBufferSourceNode(speaker.context, { buffer });
  source.connect(new GainNode(speaker.context, { gain: volume })).connect(speaker);
  // As in `engine/mixer.rs`, music keeps to its own times, a little late.
  const now = speaker.context.currentTime;
  if (beat !== null && !(beat + musicLag >= now && beat + musicLag < now + 0.15)) musicLag = now + 0.05 - beat;
  source.start(beat === null ? 0 : beat + musicLag);
}
