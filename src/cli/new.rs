//! `boxhop new`.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::output;
use crate::format::{Bundle, id_from_name, is_map_file};
use crate::rules::Problem;

/// Write a small starter level or game, with its settings explained
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  boxhop new mine.txt && boxhop play mine.txt\n  boxhop new my-game/ && boxhop play my-game"
)]
pub struct Arguments {
    /// The level's file or, with a `/` at its end, the game's folder. No file that exists is overwritten
    file: PathBuf,
}

pub fn run(Arguments { file }: &Arguments) -> Result<ExitCode, Problem> {
    let mut new_names = file.ancestors().take_while(|path| !path.exists()).filter_map(Path::file_name);
    if new_names.any(|name| name.to_string_lossy().contains(['*', '?'])) {
        let cause = "choose a name without `*` or `?`, which make it a pattern for several files";
        return Err(Problem::new(cause).in_file(file.display()));
    } else if file.to_string_lossy().ends_with(std::path::is_separator) {
        new_game(file)?;
    } else if is_map_file(file) {
        let cause = "a starter level is text, and this is the name of an editor's map; try `.txt`";
        return Err(Problem::new(cause).in_file(file.display()));
    } else {
        create(file, include_bytes!("../../assets/starter/level.txt"))?;
        if file.extension().is_none() {
            output::note("that is one level; for a whole game, end the name with `/`");
        }
    }
    output::note(format!("now run `boxhop play {}`, and save as you play", file.display()));
    Ok(ExitCode::SUCCESS)
}

fn new_game(folder: &Path) -> Result<(), Problem> {
    let failed = |cause| Problem::new(format!("can't make this folder: {cause}")).in_file(folder.display());
    std::fs::create_dir_all(folder).map_err(failed)?;
    let real = folder.canonicalize().map_err(failed)?;
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    let name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("My game");
    let random = RandomState::new().hash_one(name) as u32;
    let name_and_id = format!(
        "{}\n# Players' progress is stored under this. Keep it when you rename the game, and change it in a copy.\n\
         id = \"{:.40}-{random:08x}\"",
        toml::Value::from(name),
        id_from_name(name),
    );
    let (assets, mut made) = (Bundle::built_in(), Vec::new());
    for (path, text) in assets.iter().filter_map(|(path, text)| Some((path.strip_prefix("starter/game").ok()?, text))) {
        let (path, text) = (folder.join(path), String::from_utf8_lossy(text).replace("\"My game\"", &name_and_id));
        create(&path, text.as_bytes()).inspect_err(|_| made.iter().for_each(|path| _ = std::fs::remove_file(path)))?;
        made.push(path);
    }
    Ok(())
}

fn create(file: &Path, bytes: &[u8]) -> Result<(), Problem> {
    let refuse = |cause: String| Problem::new(cause).in_file(file.display());
    let mut new = File::create_new(file).map_err(|cause| match cause.kind() {
        _ if file.is_dir() => refuse("this is a folder; for a game in it, end the name with `/`".into()),
        ErrorKind::AlreadyExists => refuse("this file exists, so it is left as it is".into()),
        _ => refuse(format!("can't write it: {cause}")),
    })?;
    new.write_all(bytes).and_then(|()| new.sync_all()).map_err(|cause| {
        // What was begun would block the next try.
        drop(new);
        _ = std::fs::remove_file(file);
        refuse(format!("can't write it: {cause}"))
    })
}
