//! Flattens a Tiled map's tree of groups and layers into a list of layers.

use std::rc::Rc;
use std::sync::Arc;

use glam::{DVec2, dvec2};

use super::TiledError;
use super::classes::ClassDefaults;
use super::properties::read_properties;
use crate::format::map::editors::layer_data::LayerEncoding;
use crate::format::map::editors::node::DocumentNode;
use crate::format::map::model::LayerLabel;
use crate::rules::Problem;

const LAYER_TAGS: &[&str] = &["layer", "objectgroup", "imagelayer", "group"];
const MAX_GROUP_DEPTH: usize = 32;

/// What a Tiled layer holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TiledLayerType {
    Tiles,
    Objects,
    Image,
    Unknown,
}

/// A layer that isn't a group, with what it inherits from the groups that contain it.
pub struct LeafLayer<'a> {
    pub node: DocumentNode<'a>,
    pub layer_type: TiledLayerType,
    /// The layer's own label, followed by those of its groups, from the innermost.
    pub labels: Vec<Arc<LayerLabel>>,
    /// The sum of the layer's own offset and its groups', in pixels.
    pub offset: DVec2,
    /// The cells of a tile layer. Other layers have none.
    pub chunks: Vec<EncodedChunk<'a>>,
    /// The groups that contain the layer, from the innermost.
    groups: Vec<Rc<DocumentNode<'a>>>,
}

/// A rectangle of a tile layer's cells that hasn't been decoded yet. A layer of a finite map has just one.
pub struct EncodedChunk<'a> {
    pub data: DocumentNode<'a>,
    pub encoding: Rc<LayerEncoding>,
    /// The editor's column and row of the top left cell.
    pub corner: DVec2,
    /// The width and height, in cells.
    pub size: [usize; 2],
}

impl<'a> LeafLayer<'a> {
    /// Iterates over the nodes whose settings apply to this layer: its groups from the innermost, and then its own.
    pub fn groups_and_self(&self) -> impl Iterator<Item = &DocumentNode<'a>> {
        self.groups.iter().map(|group| &**group).chain([&self.node])
    }

    /// Returns the layer's parallax factor multiplied by those of its groups. A factor of 1 means no parallax.
    pub fn parallax_factor(&self) -> Result<DVec2, Problem> {
        let mut factor = DVec2::ONE;
        for node in self.groups_and_self() {
            factor *= dvec2(node.number("parallaxx")?.unwrap_or(1.0), node.number("parallaxy")?.unwrap_or(1.0));
        }
        Ok(factor)
    }
}

/// Returns all the layers of a Tiled map from back to front, including those inside groups.
pub fn flatten_layers<'a>(map: &DocumentNode<'a>, classes: &ClassDefaults) -> Result<Vec<LeafLayer<'a>>, Problem> {
    layers_inside(map, &[], DVec2::ZERO, classes)
}

/// Returns the layers inside `parent`, a Tiled map or group, from back to front. Nested groups are flattened.
///
/// `parent_labels` and `parent_offset` are what the layers inherit from `parent` and the groups that contain it.
fn layers_inside<'a>(
    parent: &DocumentNode<'a>,
    parent_labels: &[Arc<LayerLabel>],
    parent_offset: DVec2,
    classes: &ClassDefaults,
) -> Result<Vec<LeafLayer<'a>>, Problem> {
    if parent_labels.len() > MAX_GROUP_DEPTH {
        return Err(parent.problem(TiledError::GroupsTooDeep { limit: MAX_GROUP_DEPTH }));
    }
    let mut layers = Vec::new();
    for node in parent.list("layers", LAYER_TAGS)? {
        let own_label = LayerLabel {
            name: node.text("name")?,
            class: node.text("class")?,
            properties: read_properties(&node, classes)?,
            place: node.place(),
        };
        let labels = [&[Arc::new(own_label)], parent_labels].concat();
        let offset = parent_offset + node.point("offsetx", "offsety")?;
        let type_name = match node.tag() {
            Some(tag) => tag.to_owned(),
            None => node.text("type")?,
        };
        if type_name == "group" {
            let inner_layers = layers_inside(&node, &labels, offset, classes)?;
            let group = Rc::new(node);
            for mut layer in inner_layers {
                layer.groups.push(group.clone());
                layers.push(layer);
            }
            continue;
        }
        let layer_type = match type_name.as_str() {
            "layer" | "tilelayer" => TiledLayerType::Tiles,
            "objectgroup" => TiledLayerType::Objects,
            "imagelayer" => TiledLayerType::Image,
            _ => TiledLayerType::Unknown,
        };
        let chunks = if layer_type == TiledLayerType::Tiles { find_chunks(&node)? } else { Vec::new() };
        layers.push(LeafLayer { node, layer_type, labels, offset, chunks, groups: Vec::new() });
    }
    Ok(layers)
}

/// Finds the encoded cells of a Tiled tile layer: its chunks if the map is infinite, and otherwise one chunk for the
/// whole layer. A layer with no data has no chunks, and counts as empty, as it does in Tiled.
fn find_chunks<'a>(layer: &DocumentNode<'a>) -> Result<Vec<EncodedChunk<'a>>, Problem> {
    let data = layer.get("data")?;
    // XML keeps the encoding and the chunks in a `<data>` element. JSON keeps them in the layer itself.
    let container = data.as_ref().filter(|data| data.is_element()).unwrap_or(layer);
    let encoding =
        Rc::new(LayerEncoding { encoding: container.text("encoding")?, compression: container.text("compression")? });
    let make_chunk = |owner: &DocumentNode<'a>, data: DocumentNode<'a>| -> Result<_, Problem> {
        let size = [owner.whole_number("width", 0)? as usize, owner.whole_number("height", 0)? as usize];
        Ok(EncodedChunk { data, encoding: encoding.clone(), corner: owner.point("x", "y")?.round(), size })
    };

    let mut chunks = Vec::new();
    for node in container.list("chunks", &["chunk"])? {
        let chunk_data = if node.is_element() { node.clone() } else { node.require("data")? };
        chunks.push(make_chunk(&node, chunk_data)?);
    }
    if chunks.is_empty()
        && let Some(data) = data
        && !is_empty_element(&data)?
    {
        chunks.push(make_chunk(layer, data)?);
    }
    Ok(chunks)
}

/// Returns whether a tile layer's `data` is an XML element that holds neither text nor `<tile>` elements.
fn is_empty_element(data: &DocumentNode) -> Result<bool, Problem> {
    Ok(data.is_element() && !data.has("tile")? && data.content()?.trim().is_empty())
}
