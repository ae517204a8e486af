//! The images that a map names. Each is read once, and one that can't be is a note.

use std::path::PathBuf;
use std::{collections::BTreeMap, sync::Arc};

use crate::engine::Image;
use crate::format::map::{limits::Quota, model::ImageRef};
use crate::format::{Files, image};

pub struct Gallery {
    pub notes: Vec<String>,
    pixels: Quota,
    /// Where each file really is, by the file that names it and the name.
    places: BTreeMap<(PathBuf, String), PathBuf>,
    images: BTreeMap<Version, Option<Arc<Image>>>,
}

/// Where a file really is, and the colour that is cleared in it.
type Version = (PathBuf, Option<[u8; 4]>);

impl Gallery {
    pub fn new() -> Self {
        Self { notes: Vec::new(), pixels: Quota::IMAGE_PIXELS, places: BTreeMap::new(), images: BTreeMap::new() }
    }

    pub fn get(&mut self, link: &ImageRef, files: &mut Files) -> Option<Arc<Image>> {
        let path = |files: &Files| files.resolve_reference_ignoring_case(&link.from.path, &link.name);
        let place = self.places.entry((link.from.path.clone(), link.name.clone()));
        let place = place.or_insert_with(|| files.canonical_path(&path(files))).clone();
        let key = (place, link.clear.map(|color| color.0));
        if let Some(known) = self.images.get(&key) {
            return known.clone();
        }
        let path = path(files);
        let loaded = image::load(&path, link.clear, files, &mut |size| {
            let spent = self.pixels.spend(size.as_u64vec2().element_product());
            spent.map_err(|problem| format!("it is {} x {} pixels, and {}", size.x, size.y, problem.cause))
        });
        if let Err(cause) = &loaded {
            let note = format!("the image {} is left out: {cause}", path.display());
            files.unread_images.push(note.clone());
            self.notes.push(note);
        }
        self.images.entry(key).or_insert(loaded.ok()).clone()
    }
}
