//! A hash by which a level can be recognised after its tuning has changed.

use std::hash::Hasher;

use fnv::FnvHasher;
use glam::IVec2;

use crate::rules::{LevelSpec, TILE, Tile};

/// Hashes where a level's tiles, shapes, start and things are. The tuning and the things' parameters are left out, so a
/// won level is still recognised after the designer has changed those.
///
/// The result is stored in players' progress, so it must never change for a given level.
pub fn layout_digest(spec: &LevelSpec) -> u64 {
    // Heights are measured from the bottom edge, because the sky that is added above a map depends on the tuning.
    let bottom_left = IVec2::new(0, spec.terrain.size().y * TILE);
    let hash_item = |label: &[u8], position: IVec2| {
        let position = position - bottom_left;
        let mut hasher = FnvHasher::default();
        hasher.write(&position.x.to_le_bytes());
        hasher.write(&position.y.to_le_bytes());
        hasher.write(label);
        mix_bits(hasher.finish())
    };

    // The items' hashes are added up, so the order in which the level lists them doesn't matter.
    let mut sum = 0_u64;
    for (row, tiles) in (0..).zip(spec.terrain.rows()) {
        for (column, &tile) in (0..).zip(tiles) {
            if tile != Tile::Empty {
                sum = sum.wrapping_add(hash_item(&[tile.glyph() as u8], IVec2::new(column, row) * TILE));
            }
        }
    }
    for shape in spec.terrain.shapes() {
        sum = sum.wrapping_add(hash_item(b"shape", shape.bounds.max));
    }
    for thing in &spec.things {
        sum = sum.wrapping_add(hash_item(thing.kind.as_bytes(), thing.area.max));
    }
    if let Some(cell) = spec.start {
        sum = sum.wrapping_add(hash_item(b"start", cell * TILE));
    }
    sum
}

/// Scrambles a hash with the final steps of SplitMix64. Sums of plain FNV hashes of similar items would often collide.
fn mix_bits(hash: u64) -> u64 {
    let hash = (hash ^ (hash >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let hash = (hash ^ (hash >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    hash ^ (hash >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout_of(text: &str) -> u64 {
        layout_digest(crate::start(text).unwrap().level().spec())
    }

    /// Players' progress stores this value, so it must never change.
    #[test]
    fn a_layout_digest_has_its_stored_value() {
        assert_eq!(layout_of("@.G\n###"), 0x3700c9ae5a26dcfa);
    }

    #[test]
    fn a_layout_digest_ignores_the_tuning_and_the_sky_but_not_the_grid() {
        let plain = layout_of("@.G\n###");
        assert_eq!(layout_of("+++\ntuning.jump_height = 5\n+++\n...\n@.G\n###"), plain);
        for other in ["@G.\n###", "@.G\n#=#", ".@G\n###", "@oG\n###"] {
            assert_ne!(layout_of(other), plain, "{other}");
        }
    }
}
