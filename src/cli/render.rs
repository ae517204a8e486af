//! `boxhop render`: draws a level as a PNG, or a replay as a GIF.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::level_arguments::{LevelArguments, require_one_input};
use super::level_notes::{LevelNote, print_level_notes};
use super::output_file::{OutputFile, Overwrite};
use super::paths::has_extension;
use super::{console, replay};
use crate::engine::{Image, PatchCache, Viewport};
use crate::format::{Bundle, Files, GifEncoder, LevelName, Replay, encode_png};
use crate::rules::{Buttons, Detail, GameState, Kinds, Problem, Status, TICKS_PER_SECOND, step_with};
use crate::show::{ViewState, overview, view};

/// A GIF counts time in hundredths of a second, so it can show exactly 25 frames a second, but not 30.
const CENTISECONDS_PER_FRAME: u32 = 4;
/// A GIF goes on for this long after a win, so that the win can be seen before the GIF loops.
const TICKS_AFTER_WIN: usize = 50;
const MAX_GIF_MINUTES: u32 = 10;

/// Draw a whole level as a PNG, or a replay as a GIF
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  boxhop render mine.txt -o mine.png
  boxhop render cave.tmx -o cave.png --art
  boxhop render run.replay -o run.gif")]
pub struct Arguments {
    /// One level to draw as a PNG, or one replay to draw as a GIF
    #[arg(value_name = "LEVEL|REPLAY")]
    input: PathBuf,
    /// Accepted only in order to explain that the command takes one file
    #[arg(hide = true)]
    extra_inputs: Vec<PathBuf>,
    /// The .png or .gif file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// For a GIF: the level or the game to play the replay in [default: the level that the replay names]
    #[arg(long, value_name = "LEVEL")]
    level: Option<PathBuf>,
    /// Draw only the art of a Tiled or LDtk map, at the map's own size in pixels
    #[arg(long, conflicts_with = "level")]
    art: bool,
    #[command(flatten)]
    level_options: LevelArguments,
    #[command(flatten)]
    overwrite: Overwrite,
}

/// Why `boxhop render` can't turn its input into the output that was asked for.
#[derive(Debug)]
pub enum RenderError {
    ReplayHasNoArt,
    ArtNeedsPng,
    ReplayNeedsGif,
    LevelNeedsPng,
    UnknownOutputFormat,
    ReplayTooLong { max_minutes: u32 },
}

impl Detail for RenderError {}

impl RenderError {
    /// Turns this error into a [`Problem`] about the file at `path`.
    fn at(self, path: &Path) -> Problem {
        Problem::new(self).in_file(path.display())
    }
}

/// Draws the input in the format that the output's extension names, or explains why the two don't go together.
pub fn run(arguments: &Arguments, kinds: &Kinds, embedded_game: Option<&Bundle>) -> Result<ExitCode, Problem> {
    let Arguments { input, output, .. } = arguments;
    require_one_input("render", input, &arguments.extra_inputs)?;
    let name = arguments.level_options.level_name(input);
    let disk = Files::default();
    let is_replay = || Replay::is_replay_file(input, &disk);
    // A pipe can be read only once, so it mustn't be read just to see what it holds.
    let is_level = || disk.refuse_pipe(input).is_ok() && name.read(kinds, &mut Files::without_pixels()).is_ok();

    if arguments.art {
        if is_replay() && !is_level() {
            return Err(RenderError::ReplayHasNoArt.at(input));
        }
        if !has_extension(output, &["png"]) {
            return Err(RenderError::ArtNeedsPng.at(output));
        }
        render_art(&name, arguments, kinds)?;
    } else if has_extension(output, &["png"]) {
        if is_replay() && !is_level() {
            return Err(RenderError::ReplayNeedsGif.at(input));
        }
        render_level(&name, arguments, kinds)?;
    } else if has_extension(output, &["gif"]) {
        if !is_replay() && is_level() {
            return Err(RenderError::LevelNeedsPng.at(input));
        }
        render_replay(arguments, kinds, embedded_game)?;
    } else {
        return Err(RenderError::UnknownOutputFormat.at(output));
    }
    Ok(ExitCode::SUCCESS)
}

/// Writes a PNG of a map's own art, as its editor would export it.
fn render_art(name: &LevelName, arguments: &Arguments, kinds: &Kinds) -> Result<(), Problem> {
    let mut inputs = Files::default();
    let art = name.export_drawing(kinds, &mut inputs)?;
    let file = OutputFile::for_image(&arguments.output, &inputs, arguments.overwrite)?;
    let image = art.paint().map_err(|problem| problem.in_file(name))?;
    for note in &art.notes {
        console::print_note(LevelNote::Quoted { level: name.clone(), note: note.to_string() });
    }
    write_png(&image, &file)
}

/// Writes a PNG of a whole level as it looks at the start of play.
fn render_level(name: &LevelName, arguments: &Arguments, kinds: &Kinds) -> Result<(), Problem> {
    let mut inputs = Files::default();
    let level = name.load(kinds, &mut inputs)?;
    print_level_notes(&level, name);
    let file = OutputFile::for_image(&arguments.output, &inputs, arguments.overwrite)?;
    let (picture, size, scale) = overview(&GameState::new(level));
    write_png(&Image::from_picture(&picture, size, scale), &file)
}

/// Plays the replay that is the command's input, and writes it as a GIF.
fn render_replay(arguments: &Arguments, kinds: &Kinds, embedded_game: Option<&Bundle>) -> Result<(), Problem> {
    let mut inputs = Files::default();
    let source = replay::ReplaySource {
        file: &arguments.input,
        level: arguments.level.as_deref(),
        level_options: &arguments.level_options,
        embedded_game,
    };
    let (replay, level) = source.load(kinds, &mut inputs)?;
    let file = OutputFile::for_image(&arguments.output, &inputs, arguments.overwrite)?;

    let playback = replay.play(level.clone(), |_| {});
    if playback.end.tick() > MAX_GIF_MINUTES * 60 * TICKS_PER_SECOND {
        return Err(RenderError::ReplayTooLong { max_minutes: MAX_GIF_MINUTES }.at(&arguments.input));
    }
    console::print_notes(&playback.report);

    let idle_ticks = if playback.end.status() == Status::Won { TICKS_AFTER_WIN } else { 0 };
    let played = replay.tape.inputs().take(playback.end.tick() as usize);
    let buttons = played.chain(std::iter::repeat_n(Buttons::NONE, idle_ticks));
    let gif = encode_run_as_gif(replay.first_state(level), buttons).map_err(|cause| Problem::new(cause.to_string()))?;
    file.write(&gif)
}

fn write_png(image: &Image, file: &OutputFile) -> Result<(), Problem> {
    let png = encode_png(image).map_err(|cause| Problem::new(cause.to_string()))?;
    file.write(&png)
}

/// Plays `inputs` from `state`, one for each tick, and returns the bytes of a GIF of that run at 25 frames a second.
fn encode_run_as_gif(
    mut state: GameState,
    inputs: impl Iterator<Item = Buttons>,
) -> Result<Vec<u8>, gif::EncodingError> {
    let size = Viewport::WINDOW.size.as_uvec2();
    let mut encoder = GifEncoder::new(size)?;
    let mut view_state = ViewState::new(&state);
    // A screen shake changes every pixel, so each of its frames would have to be stored whole.
    view_state.reduce_motion = true;
    let mut patches = PatchCache::default();
    let mut add_frame = |state: &GameState, view_state: &ViewState, tick_fraction| {
        let mut frame = Image::default();
        frame.repaint(&view(state, view_state, Viewport::WINDOW, tick_fraction), size, 1.0, &mut patches);
        encoder.push(frame, CENTISECONDS_PER_FRAME as u16)
    };
    add_frame(&state, &view_state, 1.0)?;

    // A frame lasts 2.4 ticks, so time is counted in hundredths of a tick.
    let frame_length = CENTISECONDS_PER_FRAME * TICKS_PER_SECOND;
    let mut since_last_frame = 0;
    for buttons in inputs {
        let next = step_with(&state, buttons);
        view_state.update(&next, &next.cues_since(&state));
        state = next;
        since_last_frame += 100;
        if since_last_frame >= frame_length {
            since_last_frame -= frame_length;
            // The frame fell due partway through this tick, so it is drawn that far between the last two states.
            add_frame(&state, &view_state, 1.0 - since_last_frame as f32 / 100.0)?;
        }
    }
    encoder.finish()
}
