//! From a name to a level: reads its files, and picks the reader.

use std::{path::Path, sync::Arc};

use super::companion::describe_companion_file;
use super::level_name::{built_in_text, built_in_world, is_map_file};
use super::map::{MapDrawing, MapReader};
use super::marks::no_such_room;
use super::settings::LevelSettings;
use super::text::TextReader;
use super::{Bundle, Files, GameLink, GameManifest, LevelName, built_in_levels, edits};
use crate::rules::{Art, Kinds, Level, LevelSpec, Problem, SourceText, unknown_name};

impl LevelName {
    /// Reads and builds the level. `files` gains each file that it depends on, even when it fails.
    pub fn load(&self, kinds: &Kinds, files: &mut Files) -> Result<Arc<Level>, Problem> {
        let level = self.build(self.read(kinds, files), kinds);
        level.map_err(|problem| self.without_private_text(problem, files))
    }

    /// Like [`load`](Self::load), but a level that is still in use is given again if none of its files has been saved.
    pub(crate) fn load_if_changed(&self, kinds: &Kinds, files: &mut Files) -> Result<Arc<Level>, Problem> {
        files.read_shared(&self.path, &format!("{self:?}"), |files| self.load(kinds, files))
    }

    /// Reads the level without building it.
    pub fn read(&self, kinds: &Kinds, files: &mut Files) -> Result<LevelSpec, Problem> {
        self.open(kinds, files, |text, files| text.spec(files), |map, files| map.read_spec(files)).map(|(spec, _)| spec)
    }

    /// The text of a legend file: the one in use, if there is one, with a line added for each guess.
    ///
    /// A level that can't be read for want of a legend has one too.
    pub fn guessed_legend(&self, kinds: &Kinds, files: &mut Files) -> Result<String, Problem> {
        let (suggestions, in_use) =
            self.open(kinds, files, |text, files| text.suggestions(files), |map, files| map.suggestions(files))?;
        edits::apply_edits(
            in_use.as_ref().map_or("", |source| &source.text),
            &[edits::LegendEdit::Suggest(suggestions)],
        )
    }

    /// All of a map's own art, for [`draw_art`](crate::show::draw_art), even if the map can't be played.
    ///
    /// Its cell `[0, 0]` is the map's, before any sky is added. It is empty for a text level, with `art = false`, and if
    /// `files` skips pixels. A fault in the art alone is one of its notes.
    pub fn art(&self, kinds: &Kinds, files: &mut Files) -> Result<Arc<Art>, Problem> {
        let art = self.open(kinds, files, |_, _| Ok(Art::default()), |reader, files| reader.read_art(files));
        art.map(|(art, _)| art.into())
    }

    /// A map as its editor would export it.
    pub(crate) fn export_drawing(&self, kinds: &Kinds, files: &mut Files) -> Result<MapDrawing, Problem> {
        let no_art = Problem::new("a text level has no art of its own; `--art` draws a Tiled map or an LDtk project");
        self.open(kinds, files, |_, _| Err(no_art), |reader, files| reader.export(files)).map(|(it, _)| it)
    }

    pub(super) fn build(&self, spec: Result<LevelSpec, Problem>, kinds: &Kinds) -> Result<Arc<Level>, Problem> {
        spec.and_then(|spec| Level::build(spec, kinds)).map_err(|problem| problem.in_file(self))
    }

    /// What the right one of two readers makes of the level and its legend, and that legend.
    pub(super) fn open<T>(
        &self,
        kinds: &Kinds,
        files: &mut Files,
        as_text: impl FnOnce(&TextReader, &mut Files) -> Result<T, Problem>,
        as_map: impl FnOnce(&MapReader, &mut Files) -> Result<T, Problem>,
    ) -> Result<(T, Option<Arc<SourceText>>), Problem> {
        if let Some(path) = built_in_world(&self.path).filter(|_| self.is_built_in) {
            let assets = &mut Files { skips_pixels: files.skips_pixels, ..Files::from_bundle(Bundle::built_in()) };
            let has_its_own = || Problem::new("this built-in map has a legend of its own, and takes no other");
            self.legend.as_ref().map_or(Ok(()), |_| Err(has_its_own().in_file(self)))?;
            return Self { path, is_built_in: false, ..self.clone() }.open(kinds, assets, as_text, as_map);
        }
        // A legend may appear there later.
        files.paths.extend(self.legends_beside().take(1));
        let source = self.source(files);
        // A shell's own pipe, as from `--legend <(...)`, always has a writer.
        let is_shells = |path: &Path| path.starts_with("/dev") || path.starts_with("/proc");
        let legend = self
            .legend_in_use(files)
            .map(|it| if is_shells(&it) { files.read_text_or_pipe(&it) } else { files.read_text(&it) });
        let legend = legend.transpose();
        let read = source.and_then(|source| {
            let (mut settings, legend, room) = (self.settings_beneath(kinds, files)?, legend?, self.room.as_deref());
            let read = if is_map_file(&self.path) {
                legend.iter().try_for_each(|legend| settings.overlay_legend_file(legend, kinds, files))?;
                as_map(&MapReader { source: &source, room, extent: self.extent, settings: &settings, kinds }, files)
            } else if let Some(room) = room {
                Err(no_such_room(room))
            } else {
                as_text(&TextReader { source: &source, game_settings: settings, legend: legend.as_ref(), kinds }, files)
            };
            Ok((read?, legend))
        });
        let mistaken =
            |what| Problem::new(format!("this is {what}, not a level; name the level, map or project itself"));
        read.map_err(|problem| {
            describe_companion_file(&self.path, files)
                .filter(|_| GameManifest::find(&self.path, files).is_none())
                .map_or_else(|| self.minding_its_game(self.without_private_text(problem, files), files), mistaken)
                .in_file(self.path.display())
        })
    }

    /// A game names its levels and their legends. Otherwise the user has, and only a map names further files.
    fn without_private_text(&self, problem: Problem, files: &Files) -> Problem {
        let is_in_legend = problem.place.as_ref().is_some_and(|it| Some(&it.source().path) == self.legend.as_ref());
        match &self.game {
            Some(GameLink::File(game)) => files.redact_private_text(problem, game),
            _ if is_in_legend || !is_map_file(&self.path) => problem,
            _ => files.redact_private_text(problem, &self.path),
        }
    }

    /// A name that is unknown may be defined by a game that the level has yet to be added to.
    fn minding_its_game(&self, problem: Problem, files: &Files) -> Problem {
        let game = ["", "../"].into_iter().find_map(|up| GameManifest::find(&self.path.with_file_name(up), files));
        let is_unlisted =
            || self.game.is_none() && !self.is_built_in && GameManifest::find_game_listing(&self.path, files).is_none();
        let Some(game) = game.filter(|_| problem.cause.as_str().starts_with("unknown ") && is_unlisted()) else {
            return problem;
        };
        let cause = format!("{}. For the settings of {}, add this file to its `levels`", problem.cause, game.display());
        Problem { cause: cause.into(), ..problem }
    }

    /// Those of its game, if it has one.
    fn settings_beneath(&self, kinds: &Kinds, files: &mut Files) -> Result<LevelSettings, Problem> {
        if self.is_built_in {
            let name =
                Self::new(Path::new("levels").join(self.path.with_extension("txt").as_os_str().to_ascii_lowercase()));
            return name.settings_beneath(kinds, &mut Files::from_bundle(Bundle::built_in()));
        }
        let game = match &self.game {
            Some(GameLink::File(path)) => Some(path.clone()),
            _ => GameManifest::find_game_listing(&self.path, files),
        };
        game.map_or(Ok(LevelSettings::default()), |game| GameManifest::shared_settings(&game, kinds, files))
    }

    fn source(&self, files: &mut Files) -> Result<Arc<SourceText>, Problem> {
        if self.is_built_in {
            let (name, known) = (self.path.to_string_lossy(), built_in_levels().iter().map(|&(name, _)| name));
            let text = built_in_text(&self.path).ok_or_else(|| unknown_name("built-in level", &name, known))?;
            return Ok(SourceText::new(&*name, text));
        }
        let folder = match GameManifest::find(&self.path, files) {
            Some(_) => Some("this is a game, not a level; name one of its levels"),
            None => files.is_folder(&self.path).then_some("this is a folder with no game.toml in it; name a level"),
        };
        folder.map_or(Ok(()), |cause| Err(Problem::new(cause)))?;
        // The levels that are rooms of one file share one copy of its text.
        let read = |files: &mut Files| files.read_text_or_pipe(&self.path);
        let source = if self.room.is_some() { files.read_cached(&self.path, "", read) } else { read(files) };
        source.map_err(|problem| if files.contains(&self.path) { problem } else { not_found(&self.path) })
    }
}

fn not_found(path: &Path) -> Problem {
    let assets = Bundle::built_in();
    let worlds = assets.iter().filter(|(path, _)| path.extension().is_some_and(|it| it == "world"));
    let worlds = worlds.filter_map(|(path, _)| path.file_stem()?.to_str());
    let names: Vec<&str> = built_in_levels().iter().map(|&(name, _)| name).chain(worlds).collect();
    let hint = if path.extension().is_none() && built_in_text(path).is_none() {
        format!(", nor a built-in level: {}", names.join(", "))
    } else {
        String::new()
    };
    Problem::new(format!("no such file{hint}")).in_file(path.display())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Color, Image};
    use crate::format::encode_png;
    use crate::kinds;

    const GAME: &str = "name = 'G'\nbackdrop = 'sky.png'\n[[world]]\nname = 'W'\nlevels = ['a.txt', 'b.txt']";

    fn sky(width: u32) -> Vec<u8> {
        encode_png(&Image { size: [width, 1].into(), pixels: vec![Color::WHITE; width as usize] }).unwrap()
    }

    fn game(second_level: &str, sky: Vec<u8>) -> Bundle {
        let texts = [("game.toml", GAME), ("a.txt", "@G\n##"), ("b.txt", second_level)];
        texts.into_iter().map(|(name, text)| (name, text.into())).chain([("sky.png", sky)]).collect()
    }

    fn load_both(files: &mut Files) -> [Arc<Level>; 2] {
        ["a.txt", "b.txt"].map(|name| LevelName::new(name).load_if_changed(&kinds::built_in(), files).unwrap())
    }

    fn backdrop(level: &Level) -> &Arc<Image> {
        level.spec().look.backdrop.as_ref().unwrap()
    }

    #[test]
    fn a_save_reads_again_only_the_levels_and_images_that_it_changed() {
        let mut files = Files::from_bundle(game("@G\n##", sky(1))).with_cache();
        let before = load_both(&mut files);
        let watched = std::mem::take(&mut files.paths);

        // The image is damaged and not reported, so reading it again would fail.
        files.bundle = Some(game("@.G\n###", Vec::new()));
        files.invalidate(&["b.txt".into()].into());
        let after = load_both(&mut files);
        assert!(Arc::ptr_eq(&before[0], &after[0]) && after[1].terrain().size().x == 3);
        assert!(Arc::ptr_eq(backdrop(&before[0]), backdrop(&after[1])));
        assert!(watched.iter().all(|path| files.paths.contains(path)), "{:?}", files.paths);

        files.bundle = Some(game("@.G\n###", sky(2)));
        files.invalidate(&["sky.png".into()].into());
        assert_eq!(load_both(&mut files).map(|level| backdrop(&level).size.x), [2, 2]);
    }

    #[test]
    fn the_levels_of_a_game_read_its_file_once_between_them() {
        let mut files = Files::from_bundle(game("@G\n##", sky(1))).with_cache();
        LevelName::new("a.txt").load(&kinds::built_in(), &mut files).unwrap();
        files.bundle = Some(Bundle::from_iter([("b.txt", "@G\n##".as_bytes())]));
        assert_eq!(backdrop(&LevelName::new("b.txt").load(&kinds::built_in(), &mut files).unwrap()).size.x, 1);
    }

    #[test]
    fn the_rooms_of_a_project_read_it_once_between_them() {
        let world = r#"{"maps": [{"fileName": "a.tmx"}, {"fileName": "b.tmx", "x": 99}]}"#;
        let map = r#"<map width="1" height="2" tilewidth="8" tileheight="8">
            <layer name="Ground" width="1" height="2"><data encoding="csv">0,1</data></layer></map>"#;
        let bundle = |world: &'static str| {
            Bundle::from_iter(
                [("all.world", world), ("a.tmx", map), ("b.tmx", map)].map(|(name, it)| (name, it.as_bytes())),
            )
        };
        let room = |name: &str| LevelName { room: Some(name.into()), ..LevelName::new("all.world") };
        let mut files = Files::from_bundle(bundle(world)).with_cache();
        room("a").load(&kinds::built_in(), &mut files).unwrap();
        files.bundle = Some(bundle("damaged"));
        assert_eq!(room("b").load(&kinds::built_in(), &mut files).unwrap().spec().name, "b");
    }
}
