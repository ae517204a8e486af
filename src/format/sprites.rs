//! The images that a level's settings name: its `backdrop` and its `[sprites]`.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use glam::uvec2;

use super::png::decode_png;
use super::{Files, toml_tree::Entry};
use crate::engine::Image;
use crate::rules::{Kind, Kinds, Problem, Sheet, unknown};

/// The PNG whose path is `entry`'s value.
pub fn image(entry: &Entry, folder: &Path, files: &mut Files) -> Result<Arc<Image>, Problem> {
    let path = folder.join(entry.text()?);
    let image = files.bytes(&path).map_err(|problem| problem.cause).and_then(|bytes| decode_png(&bytes));
    let unusable = |cause| Problem::new(format!("can't use the image {}: {cause}", path.display()));
    image.map(Arc::new).map_err(|cause| unusable(cause).at(entry.place.clone()))
}

/// Each `KIND = { image = "FILE", frame = [WIDTH, HEIGHT], frames = [...], MODE = [...] }`.
pub fn sheets(table: &Entry, folder: &Path, kinds: &Kinds, files: &mut Files) -> Result<Vec<(String, Sheet)>, Problem> {
    let sheet_of = |entry: &Entry| {
        if kinds.get(&entry.key).is_none() {
            let known = [Kind::GUY].into_iter().chain(kinds.placeable().map(Kind::name));
            return Err(unknown("kind", &entry.key, known).at(entry.key_place.clone()));
        }
        Ok((entry.key.clone(), sheet(entry, folder, files)?))
    };
    table.table()?.iter().map(sheet_of).collect()
}

fn sheet(entry: &Entry, folder: &Path, files: &mut Files) -> Result<Sheet, Problem> {
    let fields = entry.table()?;
    let field = |key: &str| fields.iter().find(|field| field.key == key);
    let image = image(field("image").ok_or_else(|| entry.must_be("a table with an `image`"))?, folder, files)?;
    let frame = match field("frame").map(|field| (field, field.counts())) {
        None => image.size,
        Some((field, sides)) => match sides.as_deref() {
            Some(&[width @ 1..=u32::MAX, height @ 1..=u32::MAX]) if uvec2(width, height).cmple(image.size).all() => {
                uvec2(width, height)
            }
            _ => return Err(field.must_be(&format!("[width, height] in pixels, within the image's {}", image.size))),
        },
    };
    let count = (image.size / frame).element_product();
    let mut modes = BTreeMap::new();
    for field in fields.iter().filter(|field| !["image", "frame"].contains(&field.key.as_str())) {
        let frames = field.counts().filter(|frames| !frames.is_empty() && frames.iter().all(|&frame| frame < count));
        let frames = frames.ok_or_else(|| field.must_be(&format!("a list of frames from 0 to {}", count - 1)))?;
        modes.insert(field.key.clone(), frames);
    }
    let frames = modes.remove("frames").unwrap_or_else(|| (0..count).collect());
    Ok(Sheet { image, frame, frames, modes })
}
