//! Loads the images that a map names, each only once.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use glam::UVec2;

use super::ArtNote;
use crate::engine::Image;
use crate::format::Files;
use crate::format::image::{self, ImageError};
use crate::format::map::model::art::ImageRef;
use crate::rules::Message;

/// The most pixels that all the images of one level's map may have together.
const MAX_TOTAL_PIXELS: u64 = 128_000_000;

/// The images of one map, or of all the rooms of a joined map.
#[derive(Default)]
pub struct ImageCache {
    /// The canonical path of each image, by the path of the file that names it and the name there.
    canonical_paths: BTreeMap<(PathBuf, String), PathBuf>,
    /// An image that can't be read is stored as `None`, so that it is reported only once.
    images: BTreeMap<ImageKey, Option<Arc<Image>>>,
    total_pixels: u64,
}

/// One file gives different images if different colours are made transparent in it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ImageKey {
    canonical_path: PathBuf,
    transparent_color: Option<[u8; 4]>,
}

impl ImageCache {
    /// Returns the image that `reference` names, and loads it if this is the first request for it.
    ///
    /// Returns `None` if the image can't be read. The first time, it also adds a note that says why to `notes`.
    pub fn get(&mut self, reference: &ImageRef, files: &mut Files, notes: &mut Vec<Message>) -> Option<Arc<Image>> {
        let ImageRef { named_in, name, transparent_color } = reference;
        let resolve = |files: &Files| files.resolve_reference_ignoring_case(&named_in.path, name);
        // Resolving a path asks the file system, and a map names the same image for many tiles.
        let cached_path = self.canonical_paths.entry((named_in.path.clone(), name.clone()));
        let canonical_path = cached_path.or_insert_with(|| files.canonical_path(&resolve(files))).clone();
        let key = ImageKey { canonical_path, transparent_color: transparent_color.map(|color| color.0) };
        if let Some(image) = self.images.get(&key) {
            return image.clone();
        }

        let path = resolve(files);
        let image = match image::load(&path, *transparent_color, files, &mut |size| self.count_pixels(size)) {
            Ok(image) => Some(image),
            Err(cause) => {
                let note = Message::from(ArtNote::ImageLeftOut { path, cause });
                files.unread_images.push(note.to_string());
                notes.push(note);
                None
            }
        };
        self.images.insert(key, image.clone());
        image
    }

    /// Adds an image of `size` to the total for the map's images, or fails if that would pass the limit.
    fn count_pixels(&mut self, size: UVec2) -> Result<(), ImageError> {
        let total_pixels = self.total_pixels.saturating_add(size.as_u64vec2().element_product());
        if total_pixels > MAX_TOTAL_PIXELS {
            return Err(ImageError::MapImagesTooLarge { size });
        }
        self.total_pixels = total_pixels;
        Ok(())
    }
}
