//! `boxhop render`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::arguments::LevelArguments;
use super::output;
use super::output_file::{Output, Overwrite};
use super::replay;
use crate::engine::{Image, PatchCache, Viewport};
use crate::format::{Bundle, Files, GifEncoder, Replay, encode_png};
use crate::rules::{Buttons, GameState, Kinds, Problem, Status, TICKS_PER_SECOND, step_with};
use crate::show::{ViewState, overview, view};

/// A GIF's delays are in hundredths of a second, so 25 frames a second is exact and 30 is not.
const HUNDREDTHS_PER_FRAME: u32 = 4;
/// The world goes on for this long after a win, so that the loop doesn't cut it off.
const CHEER_TICKS: usize = 50;
const LONGEST_GIF_TICKS: u32 = 10 * 60 * TICKS_PER_SECOND;

/// Draw a whole level as a PNG, or a replay as a GIF
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  boxhop render mine.txt -o mine.png\n  boxhop render cave.tmx -o cave.png --art\n  \
                        boxhop render run.replay -o run.gif"
)]
pub struct Arguments {
    /// A level for a PNG, or a replay for a GIF
    #[arg(value_name = "LEVEL|REPLAY")]
    input: PathBuf,
    #[arg(hide = true)]
    extra_inputs: Vec<PathBuf>,
    /// The file to write: a .png or a .gif
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The level to run a replay's inputs on [default: the one that the replay names]
    #[arg(long, value_name = "LEVEL")]
    level: Option<PathBuf>,
    /// Draw a Tiled or LDtk map's own art alone, at the map's size in pixels
    #[arg(long, conflicts_with = "level")]
    art: bool,
    #[command(flatten)]
    reading: LevelArguments,
    #[command(flatten)]
    overwrite: Overwrite,
}

pub fn run(arguments: &Arguments, kinds: &Kinds, carried: Option<&Bundle>) -> Result<ExitCode, Problem> {
    super::arguments::require_one_input("render", &arguments.input, &arguments.extra_inputs)?;
    let (input, mut files) = (&arguments.input, Files::default());
    let refuse = |cause: &str| Err(Problem::new(cause).in_file(input.display()));
    let name = arguments.reading.name(input);
    let is_replay = || Replay::is_replay_file(input, &files);
    // A pipe can be read only once.
    let is_level = || files.refuse_pipe(input).is_ok() && name.read(kinds, &mut Files::without_pixels()).is_ok();
    match arguments.output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        _ if arguments.art && is_replay() && !is_level() => {
            return refuse("a replay has no art of its own; `--art` draws a Tiled map or an LDtk project");
        }
        Some("png") if arguments.art => {
            let art = name.export_drawing(kinds, &mut files)?;
            let output = Output::for_image(&arguments.output, &files, arguments.overwrite)?;
            let image = art.paint().map_err(|problem| problem.in_file(&name))?;
            art.notes.iter().for_each(|note| output::note(format!("{name}: {note}")));
            write_png(&image, &output)?;
        }
        _ if arguments.art => {
            return Err(Problem::new("with `--art`, the output must end in `.png`").in_file(arguments.output.display()));
        }
        Some("png") if is_replay() && !is_level() => return refuse("a replay is drawn as a `.gif`"),
        Some("png") => {
            let level = name.load(kinds, &mut files)?;
            output::mention_notes(&level, &name);
            output::mention_art(&level, &name);
            let output = Output::for_image(&arguments.output, &files, arguments.overwrite)?;
            let (picture, size, scale) = overview(&GameState::new(level));
            write_png(&Image::from_picture(&picture, size, scale), &output)?;
        }
        Some("gif") if !is_replay() && is_level() => {
            return refuse("a level is drawn as a `.png`; a `.gif` needs a replay");
        }
        Some("gif") => {
            let (replay, level) =
                replay::open(input, arguments.level.as_deref(), &arguments.reading, kinds, carried, &mut files)?;
            let output = Output::for_image(&arguments.output, &files, arguments.overwrite)?;
            let playback = replay.play(level.clone(), |_| {});
            if playback.end.tick() > LONGEST_GIF_TICKS {
                return refuse("this replay is too long for a GIF; the limit is 10 minutes");
            }
            playback.report.iter().for_each(output::note);
            let cheer =
                std::iter::repeat_n(Buttons::NONE, if playback.end.status() == Status::Won { CHEER_TICKS } else { 0 });
            let inputs = replay.tape.inputs().take(playback.end.tick() as usize).chain(cheer);
            output.write(&film(replay.first_state(level), inputs).map_err(|cause| Problem::new(cause.to_string()))?)?;
        }
        _ => return Err(Problem::new("the output must end in `.png` or `.gif`").in_file(arguments.output.display())),
    }
    Ok(ExitCode::SUCCESS)
}

fn write_png(image: &Image, output: &Output) -> Result<(), Problem> {
    output.write(&encode_png(image).map_err(|cause| Problem::new(cause.to_string()))?)
}

fn film(mut state: GameState, inputs: impl Iterator<Item = Buttons>) -> Result<Vec<u8>, gif::EncodingError> {
    let size = Viewport::WINDOW.size.as_uvec2();
    let (mut stage, mut animation) = (ViewState::new(&state), GifEncoder::new(size)?);
    // A shake changes every pixel, which costs a whole frame each time.
    stage.reduce_motion = true;
    let mut patches = PatchCache::default();
    let mut shoot = |state: &GameState, stage: &ViewState, fraction| {
        let mut frame = Image::default();
        frame.repaint(&view(state, stage, Viewport::WINDOW, fraction), size, 1.0, &mut patches);
        animation.push(frame, HUNDREDTHS_PER_FRAME as u16)
    };
    shoot(&state, &stage, 1.0)?;
    // In hundredths of a tick.
    let (frame_length, mut owed) = (HUNDREDTHS_PER_FRAME * TICKS_PER_SECOND, 0);
    for buttons in inputs {
        let next = step_with(&state, buttons);
        stage.update(&next, &next.cues_since(&state));
        (state, owed) = (next, owed + 100);
        if owed >= frame_length {
            owed -= frame_length;
            shoot(&state, &stage, 1.0 - owed as f32 / 100.0)?;
        }
    }
    animation.finish()
}
