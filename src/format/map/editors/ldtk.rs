//! LDtk's projects. What LDtk calls a level is a room here, and each is read only when it is asked for.

use std::collections::{BTreeMap, BTreeSet};
use std::{ops::Range, path::PathBuf, sync::Arc};

use glam::DVec2;

use super::cells::{self, Packing};
use super::node::{Document, DocumentNode, parse_whole_number};
use crate::format::Files;
use crate::format::map::model::{
    CellBlock, EditorMap, LayerLabel, MapLayer, MapObject, OutlineForm, Piece, Property, PropertyValue, RoomPosition,
    RoomSpan, TileId, TilesetId, box_corners,
};
use crate::format::map::words::{SOLID, role_word};
use crate::format::map::{limits::Quota, wording::unused_settings};
use crate::rules::{Problem, SourceText, Terrain};

/// Each room that joins is compared with all the others.
const MOST_ROOMS: usize = 10_000;

pub struct LdtkProject {
    source: Arc<SourceText>,
    /// Each room's identifier, or `World/Room` if several worlds use it.
    pub names: Vec<String>,
    pub positions: Vec<RoomPosition>,
    /// Each room's world, and its span in the source.
    rooms: Vec<(String, Range<usize>)>,
    definitions: Option<Range<usize>>,
    /// Each room's own file, if it has one.
    pub level_files: Vec<Option<PathBuf>>,
    /// By each tileset's definition.
    tilesets: BTreeMap<String, Arc<TilesetId>>,
    /// Of each IntGrid value and of its group, by the layer's definition and the value.
    value_names: BTreeMap<(String, u32), [String; 2]>,
    /// The definitions of the layers that have parallax.
    distant: BTreeSet<String>,
    /// The enum values that a tile is tagged with, by its tileset's definition and its id.
    tile_tags: BTreeMap<(String, u32), Vec<Property>>,
}

impl LdtkProject {
    pub fn read(root: &DocumentNode, files: &Files) -> Result<Self, Problem> {
        let mut rooms: Vec<(String, DocumentNode)> =
            root.list("levels", &[])?.map(|room| (String::new(), room)).collect();
        let mut layouts = BTreeMap::from([(String::new(), root.text("worldLayout")?)]);
        let mut quota = Quota::memory();
        for world in root.list("worlds", &[])? {
            let name = world.text("identifier")?;
            layouts.insert(name.clone(), world.text("worldLayout")?);
            for room in world.list("levels", &[])? {
                quota.spend(name.len())?;
                rooms.push((name.clone(), room));
            }
        }
        if rooms.is_empty() {
            return Err(Problem::new("the project has no levels"));
        } else if let Some((_, extra)) = rooms.get(MOST_ROOMS) {
            return Err(extra.problem("the project has too many levels; the limit is 10,000"));
        }
        let (tilesets, value_names, distant, tile_tags) = Default::default();
        let names = names(&rooms)?;
        let positions = positions(&rooms, &layouts)?;
        let mut level_files = Vec::new();
        for (_, room) in &rooms {
            let name = level_file(room)?.map(|link| link.content()).transpose()?;
            level_files.push(name.map(|name| files.resolve_reference(&root.source().path, &name)));
        }
        let rooms = rooms.into_iter().map(|(world, room)| (world, room.span())).collect();
        let definitions = root.get("defs")?.map(|node| node.span());
        let mut project = Self {
            source: root.source().clone(),
            names,
            positions,
            rooms,
            definitions,
            level_files,
            tilesets,
            value_names,
            distant,
            tile_tags,
        };
        root.get("defs")?.map_or(Ok(()), |definitions| project.define(&definitions, &mut quota))?;
        Ok(project)
    }

    fn define(&mut self, definitions: &DocumentNode, quota: &mut Quota) -> Result<(), Problem> {
        for layer in definitions.list("layers", &[])? {
            let uid = layer.whole("uid", 0)?.to_string();
            self.distant
                .extend((layer.point("parallaxFactorX", "parallaxFactorY")? != DVec2::ZERO).then(|| uid.clone()));
            let groups = layer.list("intGridValuesGroups", &[])?.map(|it| Ok((it.id("uid")?, it.text("identifier")?)));
            let groups: BTreeMap<String, String> = groups.collect::<Result<_, Problem>>()?;
            for value in layer.list("intGridValues", &[])? {
                if value.get("value")?.is_none() {
                    return Err(value.problem("this project is older than LDtk 0.8; open it in LDtk and save it again"));
                }
                let group = groups.get(&value.id("groupUid")?).cloned().unwrap_or_default();
                quota.spend(group.len())?;
                self.value_names.insert((uid.clone(), value.whole("value", 0)?), [value.text("identifier")?, group]);
            }
        }
        for tileset in definitions.list("tilesets", &[])? {
            let uid = tileset.whole("uid", 0)?.to_string();
            self.tilesets.insert(uid.clone(), Arc::new(TilesetId { name: tileset.text("identifier")?, file: None }));
            for tag in tileset.list("enumTags", &[])? {
                let (name, items) = (tag.text("enumValueId")?, vec![PropertyValue::Text("true".into())]);
                let property = Property { name, values: items, place: tag.place() };
                for tile in tag.list("tileIds", &[])? {
                    quota.spend(property.bytes())?;
                    let id = parse_whole_number(&tile.content()?)
                        .ok_or_else(|| tile.problem("expected a tile's id here"))?;
                    self.tile_tags.entry((uid.clone(), id)).or_default().push(property.clone());
                }
            }
        }
        Ok(())
    }

    /// `World/Room`.
    pub fn full_name(&self, index: usize) -> String {
        format!("{}/{}", self.rooms[index].0, self.names[index])
    }

    pub fn room(&self, index: usize, files: &mut Files, quota: &mut Quota) -> Result<EditorMap, Problem> {
        let span = self.rooms[index].1.clone();
        let map = with_room(&self.source, span.clone(), files, quota, |room, _, quota| self.map(room, quota))?;
        Ok(EditorMap { span: Some(RoomSpan { room: span, definitions: self.definitions.clone() }), ..map })
    }

    fn map(&self, room: &DocumentNode, quota: &mut Quota) -> Result<EditorMap, Problem> {
        let layers: Vec<DocumentNode> = room.require("layerInstances")?.items()?.collect();
        let cell = self.cell_size(&layers)?;
        let side = |name| room.whole(name, 0).map(|pixels| pixels.div_ceil(cell) as usize);
        let terrain = Terrain::new(side("pxWid")?, side("pxHei")?).map_err(|problem| problem.at(room.place()))?;
        quota.spend(terrain.size().element_product() as usize)?;
        let blank = EditorMap::new(room.text("identifier")?, terrain, DVec2::splat(cell.into()), &self.source);
        let layers = layers.iter().map(|layer| self.layer(layer, cell.into(), quota)).collect::<Result<_, _>>()?;
        let notes = Vec::from_iter(unused_settings("room", &fields(room, |point| point)?));
        Ok(EditorMap { layers, notes, is_room: true, ..blank })
    }

    fn layer(&self, node: &DocumentNode, cell: f64, quota: &mut Quota) -> Result<MapLayer, Problem> {
        let name = node.text("__identifier")?;
        let heading = LayerLabel { name, class: String::new(), properties: Vec::new(), place: node.place() };
        let has_parallax = self.distant.contains(&node.id("layerDefUid")?);
        let mut layer = MapLayer { labels: vec![Arc::new(heading)], has_parallax, ..MapLayer::default() };
        let corner = node.point("__pxTotalOffsetX", "__pxTotalOffsetY")? / cell;
        let step = f64::from(node.whole("__gridSize", 1)?) / cell;
        match node.text("__type")?.as_str() {
            "IntGrid" => {
                let size = [node.whole("__cWid", 1)? as usize, node.whole("__cHei", 1)? as usize];
                quota.spend_cells(size).map_err(|problem| problem.at(node.place()))?;
                let cells = cells::read(&node.require("intGridCsv")?, &Packing::default(), layer.name(), size)?;
                let uid = node.id("layerDefUid")?;
                let name = |value, which: usize| {
                    self.value_names.get(&(uid.clone(), value)).map_or(String::new(), |it| it[which].clone())
                };
                let layer_name = layer.name().to_owned();
                layer.fill(vec![CellBlock { corner, cell_side: step, width: size[0], cells }], quota, |value| {
                    Piece {
                        class: name(value, 0),
                        tile_class: name(value, 1),
                        int_grid: Some(value),
                        int_grid_layer: layer_name.clone(),
                        pixels_high: step * cell,
                        ..Piece::default()
                    }
                })?;
            }
            "Tiles" => {
                // Tiles can be stacked, so each is a block. Their ids count from 0, and a block's from 1.
                let block = |tile: DocumentNode| {
                    let cells = vec![tile.whole("t", 0)?.saturating_add(1)];
                    Ok(CellBlock { corner: corner + tile.pair("px")? / cell, cell_side: step, width: 1, cells })
                };
                let blocks = node.list("gridTiles", &[])?.map(block).collect::<Result<_, Problem>>()?;
                let uid = node.id("__tilesetDefUid")?;
                let tileset = self.tilesets.get(&uid).cloned().unwrap_or_default();
                layer.fill(blocks, quota, |id| Piece {
                    properties: self.tile_tags.get(&(uid.clone(), id - 1)).cloned().unwrap_or_default(),
                    tile: Some(TileId { number: Some(id - 1), tileset: tileset.clone(), local: id - 1 }),
                    pixels_high: step * cell,
                    ..Piece::default()
                })?;
            }
            "Entities" => {
                for node in node.list("entityInstances", &[])? {
                    layer.add(entity(&node, corner, cell, step)?, quota)?;
                }
            }
            _ => layer.art_only = Some("it is only a picture that rules draw from another layer"),
        }
        Ok(layer)
    }

    /// In pixels: the grid that the ground is drawn on. That is the finest IntGrid that a word calls solid and that has
    /// anything in it; failing one, the finest that has anything in it; then any IntGrid, tile layer, or layer.
    fn cell_size(&self, layers: &[DocumentNode]) -> Result<u32, Problem> {
        let ranked = |layer: &DocumentNode| {
            let (sort, uid) = (layer.text("__type")?, layer.id("layerDefUid")?);
            let cells = layer.get("intGridCsv")?.filter(|_| sort == "IntGrid" && !self.distant.contains(&uid));
            let list = cells.as_ref().and_then(DocumentNode::json_list).unwrap_or_default();
            let is_empty = !list.contains(|it| matches!(it, '1'..='9'));
            let values =
                self.value_names.range((uid.clone(), 0)..=(uid, u32::MAX)).flat_map(|(_, names)| names.clone());
            let is_ground = values.chain([layer.text("__identifier")?]).any(|name| role_word([&*name]) == Some(SOLID));
            Ok((is_empty, !is_ground, sort != "IntGrid", sort != "Tiles", layer.whole("__gridSize", 1)?))
        };
        let sizes = layers.iter().map(ranked).collect::<Result<Vec<_>, Problem>>()?;
        sizes.iter().min().map(|&(.., size)| size).ok_or_else(|| Problem::new("the project has no layers"))
    }
}

fn names(rooms: &[(String, DocumentNode)]) -> Result<Vec<String>, Problem> {
    let names: Vec<String> = rooms.iter().map(|(_, room)| room.text("identifier")).collect::<Result<_, _>>()?;
    let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
    names.iter().for_each(|name| *uses.entry(name).or_default() += 1);
    let unique = |(name, (world, _)): (&String, &(String, DocumentNode))| match uses[name.as_str()] {
        1 => name.clone(),
        _ => format!("{world}/{name}"),
    };
    Ok(names.iter().zip(rooms).map(unique).collect())
}

/// `layouts` has each world's `worldLayout`. A linear one saves no places: its rooms follow each other in list order,
/// with their tops or their left sides in line.
fn positions(
    rooms: &[(String, DocumentNode)],
    layouts: &BTreeMap<String, String>,
) -> Result<Vec<RoomPosition>, Problem> {
    let mut row_ends: BTreeMap<&str, DVec2> = BTreeMap::new();
    let mut positions = Vec::new();
    for (world, room) in rooms {
        let direction = match layouts[world].as_str() {
            "LinearHorizontal" => Some(DVec2::X),
            "LinearVertical" => Some(DVec2::Y),
            _ => None,
        };
        let size = room.point("pxWid", "pxHei")?;
        let mut corner = room.point("worldX", "worldY")?;
        if let Some(direction) = direction {
            let end = row_ends.entry(world).or_default();
            corner = *end;
            *end += size * direction;
        }
        let plane = format!("{world}/{}", room.number("worldDepth")?.unwrap_or(0.0));
        positions.push(RoomPosition {
            plane,
            corner,
            size: Some(size),
            listed_size: None,
            is_in_a_row: direction.is_some(),
        });
    }
    Ok(positions)
}

fn entity(node: &DocumentNode, layer_corner: DVec2, cell: f64, step: f64) -> Result<Piece, Problem> {
    let (pivot, size) = (node.pair("px")? / cell, node.point("width", "height")? / cell);
    let corner = layer_corner + pivot - node.pair("__pivot")? * size;
    // A point is a cell of the entity's layer, and leads from the cell that the editor counts the entity in.
    let home = node.get("__grid")?.map_or(Ok((pivot / step).floor()), |_| node.pair("__grid"))?;
    let (id, points) = (node.text("iid")?, box_corners(corner, size));
    let object = MapObject { id, form: OutlineForm::Box, points, is_text: false, place: node.place() };
    Ok(Piece {
        class: node.text("__identifier")?,
        properties: [fields(node, |point| (point - home) * step)?, tags(node)?].concat(),
        pixels_high: size.y * cell,
        count: 1,
        object: Some(object),
        ..Piece::default()
    })
}

/// Those of an entity's tags that mean something, as properties that are true.
fn tags(entity: &DocumentNode) -> Result<Vec<Property>, Problem> {
    let flag = |tag: DocumentNode| {
        Ok(Property {
            name: tag.content()?.into(),
            values: vec![PropertyValue::Text("true".into())],
            place: tag.place(),
        })
    };
    let mut tags: Vec<Property> = entity.list("__tags", &[])?.map(flag).collect::<Result<_, Problem>>()?;
    tags.retain(|tag| role_word([&*tag.name]).is_some());
    Ok(tags)
}

fn fields(owner: &DocumentNode, offset_to: impl Fn(DVec2) -> DVec2) -> Result<Vec<Property>, Problem> {
    let item = |value: DocumentNode| {
        Ok(if !value.is_json_object() {
            PropertyValue::Text(value.content()?.into())
        } else if value.get("cx")?.is_some() {
            PropertyValue::Offset(offset_to(value.point("cx", "cy")?))
        } else {
            PropertyValue::Reference(value.text("entityIid")?)
        })
    };
    let field = |field: DocumentNode| {
        let items = match field.get("__value")? {
            Some(list) if list.json_list().is_some() => list.items()?.map(item).collect::<Result<_, Problem>>()?,
            value => Vec::from_iter(value.map(item).transpose()?),
        };
        Ok(Property { name: field.text("__identifier")?, values: items, place: field.place() })
    };
    owner.list("fieldInstances", &[])?.map(field).collect()
}

/// What `read` makes of the room in a `span` of the `project`, or of the level file that stands for it.
pub fn with_room<T>(
    project: &Arc<SourceText>,
    span: Range<usize>,
    files: &mut Files,
    quota: &mut Quota,
    read: impl FnOnce(&DocumentNode, &mut Files, &mut Quota) -> Result<T, Problem>,
) -> Result<T, Problem> {
    let room = DocumentNode::json_at(project, span);
    match level_file(&room)? {
        Some(link) => {
            let source = link.linked("level file", files, quota)?;
            read(&Document::parse(&source)?.root(), files, quota)
        }
        None => read(&room, files, quota),
    }
}

/// The name of the file that holds a room's layers, if the project doesn't.
fn level_file<'a>(room: &DocumentNode<'a>) -> Result<Option<DocumentNode<'a>>, Problem> {
    if room.get("layerInstances")?.is_some() { Ok(None) } else { room.get("externalRelPath") }
}
