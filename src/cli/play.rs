//! `boxhop` and `boxhop play`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::SystemTime;
use std::{panic, thread};

use super::arguments::{LevelArguments, ScreenArguments, own_campaign};
use super::output;
use super::output_file::{Output, Overwrite};
use crate::engine::printable;
use crate::format::{Bundle, Files, GameManifest, LevelName, MapDefect};
use crate::frontend::Host;
use crate::rules::{Kinds, Problem};
use crate::screens::Campaign;

/// Play a level or a game, reloaded and checked whenever its files are saved
#[derive(clap::Args, Default)]
#[command(after_help = "Examples:\n  boxhop play sandbox\n  boxhop play my-map.tmx --record run.replay")]
pub struct Arguments {
    /// A text level, a Tiled or LDtk map, a game's folder, or the name of a built-in level [default: the whole game]
    level: Option<PathBuf>,
    /// On exit, write the latest run that was played as a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    reading: LevelArguments,
    #[command(flatten)]
    screen: ScreenArguments,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl Arguments {
    pub fn campaign(screen: ScreenArguments) -> Self {
        Self { screen, ..Self::default() }
    }
}

pub fn run(arguments: &Arguments, kinds: &Kinds, carried: Option<&Bundle>) -> Result<ExitCode, Problem> {
    let (mut files, read_at) = (Files::default().with_cache(), SystemTime::now());
    let game = arguments.level.as_deref().and_then(|path| GameManifest::find(path, &files));
    let name = arguments.level.as_deref().filter(|_| game.is_none()).map(|path| arguments.reading.name(path));
    let campaign = game.as_deref().map(|path| Campaign::read(path, kinds, &mut files)).transpose()?;
    let level = name.as_ref().map(|name| name.load(kinds, &mut files));
    // What only wants ground can be given it in the roles view.
    let lacks_ground = |name: &LevelName| {
        name.role_map(kinds, &mut Files::without_pixels())
            .is_ok_and(|it| matches!(it.defect, Some(MapDefect::NoGround | MapDefect::NoAir)))
    };
    let trouble = level.clone().and_then(Result::err);
    if let Some(problem) = trouble.clone().filter(|_| !name.as_ref().is_some_and(lacks_ground)) {
        return Err(problem);
    }
    let record =
        arguments.record.as_deref().map(|path| Output::for_replay(path, &files, arguments.overwrite)).transpose()?;
    let show = |title: &str, host| arguments.screen.show(&printable(title), host);
    let shown = match name.zip(level) {
        Some((name, level)) => {
            if let Ok(level) = &level {
                output::mention_notes(level, &name);
                output::mention_art(level, &name);
            }
            let title = level.as_ref().map_or(name.to_string(), |level| level.spec().name.clone());
            show(&format!("boxhop: {title}"), Host::for_level(&name, level.ok(), &files, read_at, kinds))
        }
        None if arguments.reading.are_given() => {
            return Err(Problem::new("`--legend` and `--room` need a LEVEL, and not a whole game"));
        }
        // It has no notes to print first, so it is read while the window opens.
        None if campaign.is_none() && carried.is_none() => thread::scope(|scope| {
            let reading = scope.spawn(|| Campaign::built_in(kinds));
            let campaign = || reading.join().unwrap_or_else(|panic| panic::resume_unwind(panic));
            arguments.screen.show_when_open("boxhop", || Ok(Host::for_campaign(campaign()?, kinds)))
        }),
        None => {
            let campaign = campaign.map_or_else(|| own_campaign(carried, kinds), Ok)?;
            campaign.notes.iter().for_each(output::note);
            campaign.levels.iter().for_each(|course| output::mention_art(&course.level, &course.name));
            let (title, host) = (campaign.outline.name.clone(), Host::for_campaign(campaign, kinds));
            show(
                &title,
                game.into_iter().fold(host, |host, path| host.reload_game_on_save(path, &files, read_at, kinds)),
            )
        }
    };

    let (host, showing) = shown.map_err(|it| trouble.clone().unwrap_or(it))?;
    let (app, notices) = host.finish();
    let ticks_played = app.ticks_played();
    notices.into_iter().for_each(output::note);
    if let Some(problem) = trouble.filter(|_| app.recording().is_none()) {
        return Err(problem);
    }
    match (record, app.latest_played_run()) {
        (Some(record), Some(recording)) if !recording.is_played() && record.holds_data() => {
            output::note("no button was pressed, so the recording that was there is left as it is");
        }
        (Some(record), Some(recording)) => record.write_replay(&recording.replay())?,
        (Some(_), None) => output::note("no level was played, so nothing was recorded"),
        (None, _) => {}
    }
    arguments.screen.report(&showing, ticks_played)?;
    Ok(ExitCode::SUCCESS)
}
