//! The images that a level's settings name: its `backdrop` and its `[sprites]`.

use std::path::{Path, PathBuf};
use std::{collections::BTreeMap, sync::Arc};

use glam::{UVec2, uvec2};

use super::{Files, animations, image, toml_tree::TomlEntry};
use crate::engine::Image;
use crate::rules::{Kind, Kinds, Problem, SpriteSheet, unknown_name};

/// What every renderer can hold as one texture.
const MAX_SIDE: u32 = 4096;
/// In all of a level's images together.
const MOST_PIXELS: u32 = 4 * 4096 * 4096;
/// In one Aseprite file and its layers.
const MOST_LAYER_PIXELS: u64 = 128_000_000;

/// A level's images, by where each file really is, so that none is read twice.
#[derive(Clone, Default)]
pub struct LevelImages(BTreeMap<PathBuf, Arc<Image>>);

impl LevelImages {
    /// The image that `entry`, of the file `from`, names. If `files` skips pixels, it has only its size.
    pub fn get(&mut self, entry: &TomlEntry, from: &Path, files: &mut Files) -> Result<Arc<Image>, Problem> {
        let (name, as_typed) = (entry.text()?, from.with_file_name(entry.text()?));
        let path = if files.contains(&as_typed) { as_typed } else { files.resolve_reference_ignoring_case(from, name) };
        let real = files.canonical_path(&path);
        if let Some(known) = self.0.get(&real) {
            files.paths.push(path);
            return Ok(known.clone());
        }
        let unusable = |cause| Problem::new(format!("can't use the image {}: {cause}", path.display()));
        let image = self.read(&path, files).map_err(|cause| unusable(cause).at(entry.place.clone()))?;
        Ok(self.0.entry(real).or_insert(image).clone())
    }

    /// Reads `KIND = { image = "FILE", frame = [WIDTH, HEIGHT], frames = [...], MODE = [...] }`.
    pub fn read_sheet(
        &mut self,
        entry: &TomlEntry,
        kinds: &Kinds,
        from: &Path,
        files: &mut Files,
    ) -> Result<SpriteSheet, Problem> {
        let Some(kind) = kinds.get(&entry.key) else {
            let known = [Kind::GUY].into_iter().chain(kinds.placeable().map(Kind::name));
            return Err(unknown_name("kind", &entry.key, known).at(entry.key_place.clone()));
        };
        let fields = entry.table()?;
        let field = |key: &str| fields.iter().find(|field| field.key == key);
        let image = self.get(field("image").ok_or_else(|| entry.must_be("a table with an `image`"))?, from, files)?;
        let frame = match field("frame").map(|field| (field, field.whole_numbers())) {
            None => image.size,
            Some((field, sides)) => match sides.as_deref() {
                Some(&[width @ 1..=u32::MAX, height @ 1..=u32::MAX])
                    if uvec2(width, height).cmple(image.size).all() =>
                {
                    uvec2(width, height)
                }
                _ => {
                    return Err(field.must_be(&format!("[width, height] in pixels, within the image's {}", image.size)));
                }
            },
        };
        let count = (image.size / frame).element_product();
        let mut modes = BTreeMap::new();
        for field in fields.iter().filter(|field| !["image", "frame"].contains(&field.key.as_str())) {
            let mode = animations::mode_named(field, kind, kinds)?;
            let frames =
                field.whole_numbers().filter(|frames| !frames.is_empty() && frames.iter().all(|&frame| frame < count));
            let frames = frames.ok_or_else(|| field.must_be(&format!("a list of frames from 0 to {}", count - 1)))?;
            if modes.insert(mode.to_owned(), frames).is_some() {
                let cause = format!("`{}` is a second list of frames for `{mode}`; keep one of them", field.key);
                return Err(Problem::new(cause).at(field.key_place.clone()));
            }
        }
        let frames = modes.remove("frames").unwrap_or_default();
        Ok(SpriteSheet { image, frame, frames, modes })
    }

    fn read(&self, path: &Path, files: &mut Files) -> Result<Arc<Image>, String> {
        if files.skips_pixels {
            let size = image::measure(path, files)?;
            self.check_size(size)?;
            return Ok(Arc::new(Image { size, pixels: Vec::new() }));
        }
        // The first size is the image's own. Any others are those of an Aseprite file's layers.
        let mut pixels = 0;
        image::load(path, None, files, &mut |size| {
            if pixels == 0 {
                self.check_size(size)?;
            }
            pixels += size.as_u64vec2().element_product();
            if pixels > MOST_LAYER_PIXELS {
                return Err("its layers are too large together; the limit is 128 million pixels".into());
            }
            Ok(())
        })
    }

    fn check_size(&self, size: UVec2) -> Result<(), String> {
        if size.max_element() > MAX_SIDE {
            return Err(format!("it is {} x {} pixels; the limit is {MAX_SIDE} a side", size.x, size.y));
        }
        let sizes = self.0.values().map(|image| image.size).chain([size]);
        if sizes.map(|size| size.element_product()).sum::<u32>() > MOST_PIXELS {
            let limit = "the limit is 67 million pixels, which is four images of 4096 x 4096";
            return Err(format!("the level's images are too large together; {limit}"));
        }
        Ok(())
    }
}
