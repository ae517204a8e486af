// Sound. A browser allows it only after a key, a click or a touch, and in some browsers after a pad's button.

const SAMPLE_RATE = 44100;
// Music is played this late, so that a slow frame doesn't disturb its rhythm. `engine/mixer.rs` does the same.
const MUSIC_DELAY_SECONDS = 0.05;
const MAX_MUSIC_DELAY_SECONDS = 0.15;

// The audio buffer of each sound effect, by the address of its samples.
const effectBuffers = new Map();
// The node that all sounds are sent to. It is undefined until sound has been started.
let speaker;
// What to add to a time on the tune's clock to get a time on the browser's audio clock.
let musicClockOffset;

// Starts or resumes sound. Call this while handling an action by the player.
function startSound() {
  if (!speaker && window.AudioContext) {
    const context = new AudioContext();
    // The compressor stops several sounds at once from clipping.
    speaker = new DynamicsCompressorNode(context, { threshold: -6, knee: 6, ratio: 20, attack: 0.001 });
    speaker.connect(context.destination);
  }
  speaker?.context.resume().catch(() => {});
}

// Plays a sound effect at once, or a note of music at its proper time.
function playSound(memory, { address, length, volume, music_time: musicTime }) {
  if (!speaker || length === 0) return;
  const isMusic = musicTime !== null;
  // An effect may wait for sound that is about to start, but effects mustn't pile up while sound is forbidden.
  const mayWait = !isMusic && navigator.userActivation?.hasBeenActive !== false;
  if (speaker.context.state !== "running" && !mayWait) return;

  // An effect's samples stay at one address, but a note's address may be reused.
  let buffer = isMusic ? undefined : effectBuffers.get(address);
  if (!buffer) {
    buffer = new AudioBuffer({ length, sampleRate: SAMPLE_RATE });
    buffer.copyToChannel(new Float32Array(memory.buffer, address, length), 0);
    if (!isMusic) effectBuffers.set(address, buffer);
  }
  const source = new AudioBufferSourceNode(speaker.context, { buffer });
  source.connect(new GainNode(speaker.context, { gain: volume })).connect(speaker);
  source.start(isMusic ? audioTimeOfNote(musicTime) : 0);
}

// Converts a note's time on the tune's clock to the audio clock. If the two clocks have drifted apart, as they do after
// a pause, they are lined up again.
function audioTimeOfNote(musicTime) {
  const now = speaker.context.currentTime;
  const delay = musicTime + musicClockOffset - now;
  const isInStep = delay >= 0 && delay < MAX_MUSIC_DELAY_SECONDS;
  if (!isInStep) musicClockOffset = now + MUSIC_DELAY_SECONDS - musicTime;
  return musicTime + musicClockOffset;
}

