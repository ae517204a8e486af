//! Loads a level: reads its file, its legend file and its game's settings, and hands them to the right reader.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::name::{built_in_text, built_in_world, is_map_file, lowercase_extension};
use crate::format::companion::{CompanionFile, describe_companion_file};
use crate::format::edits::{LegendEdit, apply_edits};
use crate::format::files::FileError;
use crate::format::map::{MapDrawing, MapReader, tileset_legend_paths};
use crate::format::settings::{LevelSettings, no_such_room};
use crate::format::text::{TextLevelError, TextReader};
use crate::format::{Bundle, Files, GameLink, GameManifest, LevelName, built_in_levels};
use crate::rules::{Art, Detail, Kinds, Level, LevelSpec, Message, Problem, SourceText, UnknownName, unknown_name};

/// Why what the user has named can't be loaded as a level.
#[derive(Debug)]
pub enum LoadError {
    /// The name is neither a file nor one of the `built_in` levels.
    NotFileOrBuiltIn {
        built_in: Vec<String>,
    },
    /// There is no such file, but there is this `file` of the same name with an extension.
    MissingExtension {
        file: PathBuf,
    },
    IsGame,
    IsFolder,
    /// The file goes with levels but isn't one, such as a tileset.
    IsCompanionFile {
        file: CompanionFile,
    },
    LegendForBuiltInMap,
    TextLevelHasNoArt,
    /// A room has been named together with a whole game.
    RoomOfGame,
    /// The level uses an unknown name, which a nearby `game` that doesn't list the level may define.
    NotListedInGame {
        cause: Message,
        game: PathBuf,
    },
}

impl Detail for LoadError {}

/// The reader for one level, which depends on the type of its file.
pub(in crate::format) enum LevelReader<'a> {
    Text(&'a TextReader<'a>),
    Map(&'a MapReader<'a>),
}

impl LevelName {
    /// Reads and builds the level. Every file that it depends on is added to `files.paths`, even if loading fails.
    pub fn load(&self, kinds: &Kinds, files: &mut Files) -> Result<Arc<Level>, Problem> {
        let level = self.build(self.read(kinds, files), kinds);
        level.map_err(|problem| self.redact_private_text(problem, files))
    }

    /// Loads the level, unless `files` has cached it and none of its files has changed since.
    pub(crate) fn load_if_changed(&self, kinds: &Kinds, files: &mut Files) -> Result<Arc<Level>, Problem> {
        files.read_shared(&self.path, &format!("{self:?}"), |files| self.load(kinds, files))
    }

    /// Reads the level as plain data, without building its entities.
    pub fn read(&self, kinds: &Kinds, files: &mut Files) -> Result<LevelSpec, Problem> {
        self.with_reader(kinds, files, |reader, _, files| match reader {
            LevelReader::Text(text) => text.read_spec(files),
            LevelReader::Map(map) => map.read_spec(files),
        })
    }

    /// Returns the text of a legend file for this level, which says what its glyphs or tiles stand for. The text is
    /// that of any legend file in use, plus a line for each guess that boxhop has made.
    ///
    /// This works even for a level that can't be loaded until it has a legend.
    pub fn guessed_legend(&self, kinds: &Kinds, files: &mut Files) -> Result<String, Problem> {
        let (guesses, legend) = self.with_reader(kinds, files, |reader, legend, files| {
            let guesses = match reader {
                LevelReader::Text(text) => text.suggestions(files)?,
                LevelReader::Map(map) => map.suggestions(files)?,
            };
            Ok((guesses, legend.cloned()))
        })?;
        let existing_text = legend.as_ref().map_or("", |legend| &legend.text);
        apply_edits(existing_text, &[LegendEdit::Suggest(guesses)])
    }

    /// Reads a map's own art, for [`draw_art`](crate::show::draw_art). This works even if the map can't be played.
    ///
    /// The art's cell `[0, 0]` is the map's, before any sky is added above it. The art is empty for a text level, with
    /// `art = false`, and if `files` skips pixels. A fault that affects only the art becomes one of its notes.
    pub fn art(&self, kinds: &Kinds, files: &mut Files) -> Result<Arc<Art>, Problem> {
        let art = self.with_reader(kinds, files, |reader, _, files| match reader {
            LevelReader::Text(_) => Ok(Art::default()),
            LevelReader::Map(map) => map.read_art(files),
        })?;
        Ok(Arc::new(art))
    }

    /// Reads a map as its editor would export it to an image. Fails for a text level.
    pub(crate) fn export_drawing(&self, kinds: &Kinds, files: &mut Files) -> Result<MapDrawing, Problem> {
        self.with_reader(kinds, files, |reader, _, files| match reader {
            LevelReader::Text(_) => Err(Problem::new(LoadError::TextLevelHasNoArt)),
            LevelReader::Map(map) => map.export(files),
        })
    }

    /// Builds a level from the result of reading it. An error that names no file is given this level's name.
    pub(super) fn build(&self, spec: Result<LevelSpec, Problem>, kinds: &Kinds) -> Result<Arc<Level>, Problem> {
        spec.and_then(|spec| Level::build(spec, kinds)).map_err(|problem| problem.in_file(self))
    }

    /// Opens this level's files, and returns whatever the callback `use_reader` makes of them. Loading a level, reading
    /// its art and guessing its legend all start here.
    ///
    /// The callback is given three things:
    ///
    /// - the reader for a text level or for a Tiled or LDtk map, whichever this level is
    /// - the text of the level's legend file, which says what its glyphs or tiles stand for, if it has one
    /// - the source from which to read any further files, such as tilesets
    ///
    /// An error is given the level's path, and a likelier cause if one can be found.
    pub(in crate::format) fn with_reader<T>(
        &self,
        kinds: &Kinds,
        files: &mut Files,
        use_reader: impl FnOnce(LevelReader, Option<&Arc<SourceText>>, &mut Files) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        // A built-in level that is a Tiled world is a set of files that are compiled into the program.
        if self.is_built_in
            && let Some(asset_path) = built_in_world(&self.path)
        {
            if self.legend.is_some() {
                return Err(Problem::new(LoadError::LegendForBuiltInMap).in_file(self));
            }
            let mut built_in_files =
                Files { skips_pixels: files.skips_pixels, ..Files::from_bundle(Bundle::built_in()) };
            // The world is read as an ordinary map among those files. With `is_built_in` off, this recurses only once.
            let as_ordinary_map = Self { path: asset_path, is_built_in: false, ..self.clone() };
            return as_ordinary_map.with_reader(kinds, &mut built_in_files, use_reader);
        }
        let result = self.open_and_read(kinds, files, use_reader);
        result.map_err(|problem| self.explain(problem, files).in_file(self.path.display()))
    }

    /// Reads the level's file, its legend file and its game's settings, and makes the reader for a text level or a map.
    /// Then calls `use_reader` with that reader, the legend file's text if there is one, and `files`.
    fn open_and_read<T>(
        &self,
        kinds: &Kinds,
        files: &mut Files,
        use_reader: impl FnOnce(LevelReader, Option<&Arc<SourceText>>, &mut Files) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        // The usual place for a legend file is watched, because one may be created there later.
        if let Some(path) = self.legends_beside().next() {
            files.paths.push(path);
        }
        // Both files are read before either error is returned, so that both are watched.
        let source = self.read_source(files);
        let legend = self.read_legend(files);
        let source = &source?;
        let mut settings = self.game_settings(kinds, files)?;
        let legend = legend?;
        let legend = legend.as_ref();

        if is_map_file(&self.path) {
            // The first tileset's legend is laid on last, so that it wins.
            for path in self.tileset_legend_paths_in(source, files).into_iter().rev() {
                files.paths.push(path.clone());
                if files.contains(&path) {
                    files.refuse_pipe(&path)?;
                    settings.overlay_legend_file(&files.read_text(&path)?, kinds, files)?;
                    settings.mark_legend_as_shared();
                }
            }
            if let Some(legend) = legend {
                settings.overlay_legend_file(legend, kinds, files)?;
            }
            let kinds = &*kinds.with_tables(&settings.kind_tables)?;
            let map = MapReader { source, room: self.room.as_deref(), extent: self.extent, settings: &settings, kinds };
            use_reader(LevelReader::Map(&map), legend, files)
        } else if let Some(room) = &self.room {
            // Any other file is a text level, which has no rooms.
            Err(no_such_room(room))
        } else {
            use_reader(LevelReader::Text(&TextReader { source, game_settings: settings, legend, kinds }), legend, files)
        }
    }

    /// Returns the legend file that this map shares with the other maps of its tileset, which may not exist yet. A text level, a
    /// project of rooms and a map with no tileset have none.
    #[cfg_attr(not(has_editor), allow(dead_code))]
    pub(crate) fn tileset_legend_to_write(&self, files: &Files) -> Option<PathBuf> {
        let source = Some(&self.path)
            .filter(|path| is_map_file(path))
            .and_then(|path| files.untracked().read_text(path).ok())?;
        let paths = self.tileset_legend_paths_in(&source, files);
        paths.iter().find(|path| files.contains(path)).or(paths.first()).cloned()
    }

    fn tileset_legend_paths_in(&self, source: &Arc<SourceText>, files: &Files) -> Vec<PathBuf> {
        let has_rooms = self.room.is_some() || ["ldtk", "world"].contains(&lowercase_extension(&self.path).as_str());
        if has_rooms { Vec::new() } else { tileset_legend_paths(source, files) }
    }

    /// Reads the text of the level's own file, or of the built-in level.
    fn read_source(&self, files: &mut Files) -> Result<Arc<SourceText>, Problem> {
        if self.is_built_in {
            let name = self.path.to_string_lossy();
            let known = built_in_levels().iter().map(|&(name, _)| name);
            let text = built_in_text(&self.path).ok_or_else(|| unknown_name("built-in level", &name, known))?;
            return Ok(SourceText::new(&*name, text));
        }
        if GameManifest::find(&self.path, files).is_some() {
            return Err(Problem::new(LoadError::IsGame));
        }
        if files.is_folder(&self.path) {
            return Err(Problem::new(LoadError::IsFolder));
        }
        let read = |files: &mut Files| files.read_text_or_pipe(&self.path);
        // Levels that are rooms of one file share one copy of its text.
        let source = if self.room.is_some() { files.read_cached(&self.path, "", read) } else { read(files) };
        source.map_err(|problem| if files.contains(&self.path) { problem } else { level_not_found(&self.path, files) })
    }

    /// Reads the text of the level's legend file, if it has one.
    fn read_legend(&self, files: &mut Files) -> Result<Option<Arc<SourceText>>, Problem> {
        let Some(path) = self.legend_in_use(files) else { return Ok(None) };
        // A pipe that the shell has made for `--legend <(...)` always has a writer, so reading it can't hang.
        let is_shell_pipe = path.starts_with("/dev") || path.starts_with("/proc");
        let legend = if is_shell_pipe { files.read_text_or_pipe(&path)? } else { files.read_text(&path)? };
        Ok(Some(legend))
    }

    /// Returns the settings that the level's game gives all its levels, or the defaults if it has no game.
    fn game_settings(&self, kinds: &Kinds, files: &mut Files) -> Result<LevelSettings, Problem> {
        if self.is_built_in {
            // A built-in level is the file `levels/NAME.txt` of the built-in game, so ask again as that ordinary file.
            let file_name = self.path.with_extension("txt").as_os_str().to_ascii_lowercase();
            let asset = Self::new(Path::new("levels").join(file_name));
            return asset.game_settings(kinds, &mut Files::from_bundle(Bundle::built_in()));
        }
        match self.game_file(files) {
            Some(game) => GameManifest::shared_settings(&game, kinds, files),
            None => Ok(LevelSettings::default()),
        }
    }

    /// Returns the path of the level's `game.toml`: the one that it was named with, or else one that lists its file.
    pub(crate) fn game_file(&self, files: &Files) -> Option<PathBuf> {
        match &self.game {
            Some(GameLink::File(path)) => Some(path.clone()),
            _ => GameManifest::find_game_listing(&self.path, files),
        }
    }

    /// Improves a `problem` from reading this level, by looking for an underlying cause. The file may not be a level at
    /// all, but a tileset, say. Or the level may use a glyph or a name that a nearby `game.toml` could define, if only
    /// it listed the level.
    ///
    /// Also hides any text that the problem quotes from a possibly private file.
    fn explain(&self, problem: Problem, files: &Files) -> Problem {
        if let Some(file) = describe_companion_file(&self.path, files)
            && GameManifest::find(&self.path, files).is_none()
        {
            return Problem::new(LoadError::IsCompanionFile { file });
        }
        let problem = self.redact_private_text(problem, files);
        if is_about_unknown_name(&problem.cause)
            && let Some(game) = self.nearby_game_that_omits_it(files)
        {
            let cause = LoadError::NotListedInGame { cause: problem.cause, game }.into();
            return Problem { cause, ..problem };
        }
        problem
    }

    /// If the level belongs to no game, finds a `game.toml` in its folder or in the folder above. The user has probably
    /// forgotten to list the level there.
    fn nearby_game_that_omits_it(&self, files: &Files) -> Option<PathBuf> {
        if self.is_built_in || self.game.is_some() || self.game_file(files).is_some() {
            return None;
        }
        ["", "../"].into_iter().find_map(|folder| GameManifest::find(&self.path.with_file_name(folder), files))
    }

    /// Hides the text of `problem` if it is in a possibly private file that a game or a map refers to. Files that the
    /// user has named directly are always quoted. A game or a map may come from a stranger, and may name any file on
    /// this machine.
    fn redact_private_text(&self, problem: Problem, files: &Files) -> Problem {
        if let Some(GameLink::File(game)) = &self.game {
            return files.redact_private_text(problem, game);
        }
        let is_in_named_legend =
            problem.place.as_ref().is_some_and(|place| Some(&place.source().path) == self.legend.as_ref());
        if is_map_file(&self.path) && !is_in_named_legend {
            return files.redact_private_text(problem, &self.path);
        }
        problem
    }
}

/// Returns whether `cause` is that a glyph, a palette or some other name isn't defined.
fn is_about_unknown_name(cause: &Message) -> bool {
    let is_unknown_glyph = matches!(
        cause.detail(),
        Some(TextLevelError::UnknownGlyph { .. } | TextLevelError::UnknownGlyphInWords { .. })
    );
    is_unknown_glyph || cause.detail::<UnknownName>().is_some()
}

/// Returns the problem that there is no level at `path`. If the user may have meant a built-in level, it lists them.
fn level_not_found(path: &Path, files: &Files) -> Problem {
    // The list wouldn't help if the name is plainly a file's, or is already that of a built-in level.
    if path.extension().is_some() || built_in_text(path).is_some() {
        return Problem::new(FileError::NotFound).in_file(path.display());
    }
    let mut with_extensions =
        ["txt", "tmx", "tmj", "ldtk", "world"].into_iter().map(|extension| path.with_extension(extension));
    if let Some(file) = with_extensions.find(|file| files.contains(file)) {
        return Problem::new(LoadError::MissingExtension { file }).in_file(path.display());
    }
    let mut built_in: Vec<String> = built_in_levels().iter().map(|&(name, _)| name.into()).collect();
    for (asset, _) in Bundle::built_in().iter() {
        if asset.extension().is_some_and(|extension| extension == "world") {
            built_in.push(asset.file_stem().unwrap_or_default().to_string_lossy().into());
        }
    }
    Problem::new(LoadError::NotFileOrBuiltIn { built_in }).in_file(path.display())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Color, Image};
    use crate::format::encode_png;
    use crate::kinds;

    const GAME: &str = "name = 'G'\nbackdrop = 'sky.png'\n[[world]]\nname = 'W'\nlevels = ['a.txt', 'b.txt']";

    /// Encodes a PNG image that is one pixel high.
    fn sky_png(width: u32) -> Vec<u8> {
        encode_png(&Image { size: [width, 1].into(), pixels: vec![Color::WHITE; width as usize] }).unwrap()
    }

    /// Bundles a game of two levels that share the backdrop `sky`.
    fn game(second_level: &str, sky: Vec<u8>) -> Bundle {
        Bundle::from_iter([
            ("game.toml", GAME.into()),
            ("a.txt", "@G\n##".into()),
            ("b.txt", second_level.into()),
            ("sky.png", sky),
        ])
    }

    fn load_both_levels(files: &mut Files) -> [Arc<Level>; 2] {
        ["a.txt", "b.txt"].map(|name| LevelName::new(name).load_if_changed(&kinds::built_in(), files).unwrap())
    }

    fn backdrop(level: &Level) -> &Arc<Image> {
        level.spec().look.backdrop.as_ref().unwrap()
    }

    #[test]
    fn after_a_save_only_the_changed_levels_and_images_are_read_again() {
        let mut files = Files::from_bundle(game("@G\n##", sky_png(1))).with_cache();
        let before = load_both_levels(&mut files);
        let watched = std::mem::take(&mut files.paths);

        // The image is damaged but not invalidated, so reading it again would fail.
        files.bundle = Some(game("@.G\n###", Vec::new()));
        files.invalidate(&["b.txt".into()].into());
        let after = load_both_levels(&mut files);
        assert!(Arc::ptr_eq(&before[0], &after[0]) && after[1].terrain().size().x == 3);
        assert!(Arc::ptr_eq(backdrop(&before[0]), backdrop(&after[1])));
        assert!(watched.iter().all(|path| files.paths.contains(path)), "{:?}", files.paths);

        files.bundle = Some(game("@.G\n###", sky_png(2)));
        files.invalidate(&["sky.png".into()].into());
        assert_eq!(load_both_levels(&mut files).map(|level| backdrop(&level).size.x), [2, 2]);
    }

    #[test]
    fn game_toml_is_read_only_once_for_all_its_levels() {
        let mut files = Files::from_bundle(game("@G\n##", sky_png(1))).with_cache();
        LevelName::new("a.txt").load(&kinds::built_in(), &mut files).unwrap();
        files.bundle = Some(Bundle::from_iter([("b.txt", "@G\n##".as_bytes())]));
        assert_eq!(backdrop(&LevelName::new("b.txt").load(&kinds::built_in(), &mut files).unwrap()).size.x, 1);
    }

    #[test]
    fn a_tiled_world_is_read_only_once_for_all_its_rooms() {
        let world = r#"{"maps": [{"fileName": "a.tmx"}, {"fileName": "b.tmx", "x": 99}]}"#;
        let map = r#"<map width="1" height="2" tilewidth="8" tileheight="8">
            <layer name="Ground" width="1" height="2"><data encoding="csv">0,1</data></layer></map>"#;
        let bundle = |world: &'static str| {
            Bundle::from_iter([("all.world", world.as_bytes()), ("a.tmx", map.as_bytes()), ("b.tmx", map.as_bytes())])
        };
        let room = |name: &str| LevelName { room: Some(name.into()), ..LevelName::new("all.world") };
        let mut files = Files::from_bundle(bundle(world)).with_cache();
        room("a").load(&kinds::built_in(), &mut files).unwrap();
        files.bundle = Some(bundle("damaged"));
        assert_eq!(room("b").load(&kinds::built_in(), &mut files).unwrap().spec().name, "b");
    }
}
