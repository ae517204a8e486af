//! `boxhop export`.

mod module;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::{Compression, write::GzEncoder};

use super::arguments::LevelArguments;
use super::output;
use super::output_file::{Output, Overwrite};
use crate::check::{Options, Verdict, check};
use crate::engine::one_line;
use crate::format::{Bundle, Files, GameManifest, GameOutline, id_from_name};
use crate::rules::{GameState, Kinds, Problem};
use crate::screens::{Campaign, CampaignLevel};

/// Write a game or a level as one page, which plays in a browser with no network
#[derive(clap::Args)]
#[command(after_help = "The first export builds the page's program with cargo, which takes a minute or two.\n\n\
                        Examples:\n  boxhop export my-game -o my-game.html\n  boxhop export cave.tmx -o cave.html")]
pub struct Arguments {
    /// A game's folder, or a level [default: the game that this program opens on]
    #[arg(value_name = "GAME|LEVEL")]
    input: Option<PathBuf>,
    /// The page to write
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
    /// For a build with kinds of its own: the folder of its crate [default: the one that `cargo run` is running]
    #[arg(long = "crate", value_name = "DIR")]
    own_crate: Option<PathBuf>,
    #[command(flatten)]
    reading: LevelArguments,
    #[command(flatten)]
    overwrite: Overwrite,
}

pub fn run(arguments: &Arguments, kinds: &Kinds, carried: Option<&Bundle>) -> Result<ExitCode, Problem> {
    let (path, mut files) = (&arguments.output, Files::default());
    if !path.extension().is_some_and(|it| ["html", "htm"].iter().any(|end| it.eq_ignore_ascii_case(end))) {
        return Err(Problem::new("the page must end in `.html`").in_file(path.display()));
    }
    let mut notes = Vec::new();
    let campaign = match arguments.input.as_deref().map(|input| (input, GameManifest::find(input, &files))) {
        Some((level, None)) => {
            let campaign = lone(level, &arguments.reading, kinds, &mut files)?;
            let game_file = files.paths.iter().find(|path| GameManifest::find(path, &files).as_ref() == Some(path));
            notes.extend(outside_files(game_file.map_or(level, PathBuf::as_path), &files));
            campaign
        }
        _ if arguments.reading.are_given() => {
            return Err(Problem::new("`--legend` and `--room` need a LEVEL, and not a whole game"));
        }
        Some((_, Some(game_file))) => {
            let game = GameManifest::read(&game_file, kinds, &mut files)?;
            game.check_reachable_coins(kinds, &files)?;
            if !game.has_own_id {
                notes.push(format!(
                    "{} has no `id`, so a new `name` would hide its players' progress; add `id = \"{}\"`",
                    game_file.display(),
                    game.outline.id
                ));
            }
            let campaign = Campaign::read(&game_file, kinds, &mut files)?;
            notes.extend(outside_files(&game_file, &files));
            campaign
        }
        None => match carried {
            Some(bundle) => {
                files = Files::from_bundle(bundle.clone());
                Campaign::from_bundle_files(&mut files, kinds)?
            }
            None => Campaign::built_in(kinds)?,
        },
    };
    if let Some(note) = files.unread_images.first() {
        return Err(Problem::new(format!("the page would lack some of its art: {note}")));
    }
    let output = Output::for_page(path, &files, arguments.overwrite)?;
    campaign.notes.iter().chain(&notes).for_each(output::note);
    campaign.levels.iter().for_each(|course| output::mention_art(&course.level, &course.name));
    campaign.levels.iter().for_each(mention_if_unwinnable);
    let page =
        page(&campaign.outline.name, &module::for_kinds(kinds, arguments.own_crate.as_deref())?, &campaign.pack()?);
    output.write(page.as_bytes())?;
    output::note(format!("{} is {:.1} MB; send that one file", path.display(), page.len() as f64 / 1e6));
    Ok(ExitCode::SUCCESS)
}

/// A note for each of the `files` that isn't in the folder of `main_file`. Links are followed.
fn outside_files(main_file: &Path, files: &Files) -> Vec<String> {
    let Ok(folder) = Path::new(".").join(main_file).with_file_name(".").canonicalize() else { return Vec::new() };
    let read = files.paths.iter().filter(|path| path.is_file()).filter_map(|path| path.canonicalize().ok());
    let outside: BTreeSet<PathBuf> = read.filter(|path| !path.starts_with(&folder)).collect();
    let note = |path: &PathBuf| {
        format!("{} is outside the game's folder, and whatever the game uses of it goes into the page", path.display())
    };
    outside.iter().map(note).collect()
}

/// It is exported all the same, since a toy may have no goal.
fn mention_if_unwinnable(CampaignLevel { level, key, .. }: &CampaignLevel) {
    let why = match check(&GameState::new(level.clone()), &Options::states(20_000)) {
        Ok(report) => (report.verdict == Verdict::Unbeatable).then_some(report.reason),
        Err(problem) => Some(problem.cause.to_string()),
    };
    why.into_iter().for_each(|why| output::note(format!("`{key}` can't be won: {why}")));
}

/// One level as a game with no worlds.
fn lone(path: &Path, reading: &LevelArguments, kinds: &Kinds, files: &mut Files) -> Result<Campaign, Problem> {
    let name = reading.name(path);
    let level = name.load(kinds, files)?;
    output::mention_notes(&level, &name);
    let (title, key) = (level.spec().name.clone(), name.key());
    let outline =
        GameOutline { id: id_from_name(&title), name: title, music: name.tune(kinds, files), ..GameOutline::default() };
    Ok(Campaign {
        outline,
        levels: vec![CampaignLevel { key, name, world: 0, level, ghost: Default::default() }],
        ..Campaign::default()
    })
}

/// The title goes in last, so that nothing in it is taken for a gap to fill.
fn page(title: &str, module: &[u8], pack: &[u8]) -> String {
    include_str!("../../page/page.html")
        .replacen("{{script}}", crate::page::SCRIPT, 1)
        .replacen("{{pack}}", &as_text(pack), 1)
        .replacen("{{module}}", &as_text(module), 1)
        .replacen("{{title}}", &one_line(title).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"), 1)
}

fn as_text(bytes: &[u8]) -> String {
    let mut packer = GzEncoder::new(Vec::new(), Compression::best());
    BASE64_STANDARD.encode(packer.write_all(bytes).and_then(|()| packer.finish()).expect("memory takes every write"))
}
