//! The `defs` section of an LDtk project, which defines the layers and tilesets that all its rooms share.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;

use super::LdtkError;
use super::art::ArtDefinitions;
use crate::format::map::editors::node::{DocumentNode, FieldError, parse_whole_number};
use crate::format::map::limits::Quota;
use crate::format::map::model::{Property, TilesetId};
use crate::rules::Problem;

/// An LDtk project's definitions. Rooms refer to each one by its `uid`, which is the key of these maps.
pub struct LdtkDefinitions {
    pub layers: BTreeMap<String, LayerDefinition>,
    pub tilesets: BTreeMap<String, TilesetDefinition>,
    /// What the definitions say about art. An error here is reported only if the art is wanted.
    pub art: Result<ArtDefinitions, Problem>,
}

/// What a layer has in common in every room.
#[derive(Default)]
pub struct LayerDefinition {
    pub has_parallax: bool,
    pub int_grid_values: BTreeMap<u32, IntGridValue>,
}

/// The names of one value of an IntGrid layer. Either may be empty.
#[derive(Clone, Default)]
pub struct IntGridValue {
    pub identifier: String,
    pub group: String,
}

/// A tileset's name, and the tags on its tiles.
#[derive(Default)]
pub struct TilesetDefinition {
    pub id: Arc<TilesetId>,
    /// The enum values that each tile is tagged with, by the tile's id. Each is a property whose value is true.
    pub tile_tags: BTreeMap<u32, Vec<Property>>,
}

impl LdtkDefinitions {
    /// Reads the `defs` section from the `root` of an LDtk project. A project without that section has no definitions.
    pub fn read(root: &DocumentNode, memory_budget: &mut Quota) -> Result<Self, Problem> {
        let mut layers = BTreeMap::new();
        let mut tilesets = BTreeMap::new();
        let Some(section) = root.get("defs")? else {
            return Ok(Self { layers, tilesets, art: Ok(ArtDefinitions::new(root.source())) });
        };
        for node in section.json_list("layers")? {
            let uid = node.whole_number("uid", 0)?.to_string();
            layers.insert(uid, LayerDefinition::read(&node, memory_budget)?);
        }
        for node in section.json_list("tilesets")? {
            let uid = node.whole_number("uid", 0)?.to_string();
            tilesets.insert(uid, TilesetDefinition::read(&node, memory_budget)?);
        }
        Ok(Self { layers, tilesets, art: ArtDefinitions::read(&section) })
    }
}

impl LayerDefinition {
    /// Reads whether an LDtk layer definition has parallax, and the names of its IntGrid values and their groups.
    fn read(node: &DocumentNode, memory_budget: &mut Quota) -> Result<Self, Problem> {
        let has_parallax = node.point("parallaxFactorX", "parallaxFactorY")? != DVec2::ZERO;
        let mut group_names = BTreeMap::new();
        for group in node.json_list("intGridValuesGroups")? {
            group_names.insert(group.id("uid")?, group.text("identifier")?);
        }
        let mut int_grid_values = BTreeMap::new();
        for value in node.json_list("intGridValues")? {
            if !value.has("value")? {
                return Err(value.problem(LdtkError::TooOld));
            }
            let group = group_names.get(&value.id("groupUid")?).cloned().unwrap_or_default();
            memory_budget.spend(group.len())?;
            let number = value.whole_number("value", 0)?;
            int_grid_values.insert(number, IntGridValue { identifier: value.text("identifier")?, group });
        }
        Ok(Self { has_parallax, int_grid_values })
    }
}

impl TilesetDefinition {
    /// Reads the name of an LDtk tileset definition, and turns its enum tags into properties of the tagged tiles.
    fn read(node: &DocumentNode, memory_budget: &mut Quota) -> Result<Self, Problem> {
        let id = Arc::new(TilesetId { name: node.text("identifier")?, file: None });
        let mut tile_tags: BTreeMap<u32, Vec<Property>> = BTreeMap::new();
        for tag in node.json_list("enumTags")? {
            let property = Property::with_text(tag.text("enumValueId")?, "true", tag.place());
            for tile in tag.json_list("tileIds")? {
                memory_budget.spend(property.bytes())?;
                let tile_id =
                    parse_whole_number(&tile.content()?).ok_or_else(|| tile.problem(FieldError::NotATileId))?;
                tile_tags.entry(tile_id).or_default().push(property.clone());
            }
        }
        Ok(Self { id, tile_tags })
    }
}
