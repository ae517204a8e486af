//! Loads the images that a level's settings name: its `backdrop`, and the sprite sheets in its `[sprites]` table.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{UVec2, uvec2};

use super::Files;
use super::animations::{DEFAULT_ANIMATION, check_animation_name, resolve_animation_name};
use super::image::{self, AsepriteFault, ImageError};
use super::legend::{Legend, Role, Selector};
use super::toml_tree::TomlEntry;
use crate::engine::Image;
use crate::rules::{Detail, Kind, Kinds, Problem, SpriteSheet, Tile, unknown_name};

/// The longest side of an image. Every renderer can hold a texture of this size.
const MAX_SIDE: u32 = 4096;
/// The most pixels that all of a level's images may have together.
const MAX_TOTAL_PIXELS: u32 = 4 * MAX_SIDE * MAX_SIDE;
/// The most pixels that one Aseprite file may have in its canvas and its layers together.
const MAX_ASEPRITE_PIXELS: u64 = 128_000_000;

/// A mistake in a level's `backdrop` or `[sprites]`.
pub enum SpriteError {
    UnusableImage {
        path: PathBuf,
        cause: ImageError,
    },
    /// The key `key` gives frames for `animation`, which already has some under another of its names.
    DuplicateAnimation {
        key: String,
        animation: String,
    },
    /// `key` is a map's key for terrain of the kind `kind`.
    KeyForMapTerrain {
        key: String,
        kind: &'static str,
    },
    /// The name is longer than any mode's can be.
    AnimationNameTooLong {
        name: String,
        limit: usize,
    },
}

impl Detail for SpriteError {}

/// What a sprite sheet shows.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Entity(&'a Kind),
    Spikes,
    OtherTerrain,
}

/// All that a key of `[sprites]` can name.
pub struct RolesByKey<'a> {
    pub legend: &'a Legend,
    pub glyphs: BTreeMap<char, Role>,
    pub kinds: &'a Kinds,
}

impl<'a> RolesByKey<'a> {
    /// Returns the key under which the sprite sheet in `entry` is kept, and what it shows.
    pub fn subject_of(&self, entry: &TomlEntry) -> Result<(String, Subject<'a>), Problem> {
        let fail = |problem: Problem| Err(problem.at(entry.key_place.clone()));
        let tiles = Tile::NAMES.into_iter().filter(|&(tile, _)| tile != Tile::Empty);
        let selector = Selector::parse(&entry.key);
        let (key, role) = if let Some(kind) = self.kinds.get(&entry.key) {
            (kind.name().into(), Role::Thing { kind: kind.name(), parameters: Arc::default() })
        } else if let Some((tile, name)) = tiles.clone().find(|(_, name)| *name == entry.key) {
            (name.into(), Role::Tile(tile))
        } else if let Some(Selector::Glyph(glyph)) = selector
            && let Some(role) = self.glyphs.get(&glyph).filter(|role| !matches!(role, Role::Start))
        {
            (glyph.to_string(), role.clone())
        } else if let Some(line) = selector.and_then(|selector| self.legend.get(&selector))
            && !matches!(line.role, Role::Start)
        {
            if line.role.is_terrain(self.kinds) {
                return fail(Problem::new(SpriteError::KeyForMapTerrain {
                    key: line.key.clone(),
                    kind: line.role.name(),
                }));
            }
            (line.key.clone(), line.role.clone())
        } else {
            let kinds = self.kinds.placeable().map(Kind::name);
            return fail(unknown_name(
                "kind",
                &entry.key,
                [Kind::GUY].into_iter().chain(kinds).chain(tiles.map(|(_, name)| name)),
            ));
        };
        Ok(match (&role, self.kinds.get(role.name()).filter(|kind| kind.tile().is_none())) {
            (_, Some(kind)) => (key, Subject::Entity(kind)),
            (Role::Tile(Tile::Spikes), None) => (key, Subject::Spikes),
            (_, None) => (key, Subject::OtherTerrain),
        })
    }
}

/// The backdrop and the sprite sheets of one level. An image that is named twice is loaded once.
#[derive(Clone, Default)]
pub struct LevelImages {
    by_canonical_path: BTreeMap<PathBuf, Arc<Image>>,
}

impl LevelImages {
    /// Returns the image whose path is the value of `entry`, a setting in the file `settings_path`.
    ///
    /// If `files` says that the level won't be drawn, the image has its size but no pixels.
    pub fn get(&mut self, entry: &TomlEntry, settings_path: &Path, files: &mut Files) -> Result<Arc<Image>, Problem> {
        let name = entry.text()?;
        let mut path = settings_path.with_file_name(name);
        if !files.contains(&path) {
            path = files.resolve_reference_ignoring_case(settings_path, name);
        }
        let canonical_path = files.canonical_path(&path);
        if let Some(image) = self.by_canonical_path.get(&canonical_path) {
            // The file isn't read again, but this path to it must still be watched for changes.
            files.paths.push(path);
            return Ok(image.clone());
        }
        match self.load(&path, files) {
            Ok(image) => {
                self.by_canonical_path.insert(canonical_path, image.clone());
                Ok(image)
            }
            Err(cause) => Err(Problem::new(SpriteError::UnusableImage { path, cause }).at(entry.place.clone())),
        }
    }

    /// Reads one `entry` of a `[sprites]` table in the file `settings_path`, and loads its image.
    ///
    /// The entry has the form
    /// `KIND = { image = "FILE", frame = [WIDTH, HEIGHT], frames = [0, 1], ANIMATION = [2, 3] }`.
    pub fn read_sheet(
        &mut self,
        entry: &TomlEntry,
        subject: Subject,
        kinds: &Kinds,
        settings_path: &Path,
        files: &mut Files,
    ) -> Result<SpriteSheet, Problem> {
        let fields = entry.table()?;
        let field_named = |key: &str| fields.iter().find(|field| field.key == key);
        let image_field = field_named("image").ok_or_else(|| entry.must_be("a table with an `image`"))?;
        let image = self.get(image_field, settings_path, files)?;
        let frame_size = match field_named("frame") {
            Some(field) => read_frame_size(field, image.size)?,
            None => image.size,
        };

        let frame_count = (image.size / frame_size).element_product();
        let mut animations = BTreeMap::new();
        for field in fields.iter().filter(|field| field.key != "image" && field.key != "frame") {
            let animation = match subject {
                Subject::Entity(kind) => resolve_animation_name(field, kind, kinds)?,
                Subject::Spikes => check_animation_name(field, "spikes", &["up", "down", "left", "right"])?,
                Subject::OtherTerrain => check_animation_name(field, "terrain", &["top"])?,
            };
            if animations.insert(animation.to_owned(), read_frame_list(field, frame_count)?).is_some() {
                let error = SpriteError::DuplicateAnimation { key: field.key.clone(), animation: animation.into() };
                return Err(Problem::new(error).at(field.key_place.clone()));
            }
        }
        let frames = animations.remove(DEFAULT_ANIMATION).unwrap_or_default();
        Ok(SpriteSheet { image, frame: frame_size, frames, modes: animations })
    }

    /// Loads the image at `path` if it is within the limits. Only its size is read if the level won't be drawn.
    fn load(&self, path: &Path, files: &mut Files) -> Result<Arc<Image>, ImageError> {
        if files.skips_pixels {
            let size = image::read_size(path, files)?;
            self.check_size(size)?;
            return Ok(Arc::new(Image { size, pixels: Vec::new() }));
        }
        // The first size to be checked is the image's own. Any others are those of an Aseprite file's layers.
        let mut decoded_pixels = 0;
        image::load(path, None, files, &mut |size| {
            if decoded_pixels == 0 {
                self.check_size(size)?;
            }
            decoded_pixels += size.as_u64vec2().element_product();
            if decoded_pixels > MAX_ASEPRITE_PIXELS {
                return Err(ImageError::Aseprite(AsepriteFault::LayersTooLarge));
            }
            Ok(())
        })
    }

    /// Fails if an image of `size` is too large for a texture, or would give the level's images too many pixels in all.
    fn check_size(&self, size: UVec2) -> Result<(), ImageError> {
        if size.max_element() > MAX_SIDE {
            return Err(ImageError::SideTooLong { size, limit: MAX_SIDE });
        }
        let loaded_pixels: u32 = self.by_canonical_path.values().map(|image| image.size.element_product()).sum();
        if loaded_pixels + size.element_product() > MAX_TOTAL_PIXELS {
            return Err(ImageError::LevelImagesTooLarge);
        }
        Ok(())
    }
}

/// Reads a sprite sheet's `frame = [WIDTH, HEIGHT]`. Both must be at least 1, and fit within `image_size`.
fn read_frame_size(field: &TomlEntry, image_size: UVec2) -> Result<UVec2, Problem> {
    if let Some(&[width, height]) = field.whole_numbers().as_deref()
        && (1..=image_size.x).contains(&width)
        && (1..=image_size.y).contains(&height)
    {
        return Ok(uvec2(width, height));
    }
    Err(field.must_be(format!("[width, height] in pixels, within the image's {image_size}")))
}

/// Reads the list of frame numbers for one animation of a sprite sheet that has `frame_count` frames. It can't be
/// empty.
fn read_frame_list(field: &TomlEntry, frame_count: u32) -> Result<Vec<u32>, Problem> {
    match field.whole_numbers() {
        Some(frames) if !frames.is_empty() && frames.iter().all(|&frame| frame < frame_count) => Ok(frames),
        _ => Err(field.must_be(format!("a list of frames from 0 to {}", frame_count - 1))),
    }
}
