//! Loads the tilesets and templates that a Tiled map names.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use super::classes::ClassDefaults;
use super::object::ObjectSettings;
use super::tileset::{MapTilesets, Tileset};
use crate::format::Files;
use crate::format::map::editors::document::Document;
use crate::format::map::editors::node::DocumentNode;
use crate::format::map::limits::Quota;
use crate::format::map::model::TilesetId;
use crate::rules::Problem;

/// The tilesets, templates and classes that one map uses. Each file is read only once.
pub struct MapResources<'a> {
    pub tilesets: MapTilesets,
    pub classes: Arc<ClassDefaults>,
    /// The memory that is left for the map and these files together.
    pub memory_budget: Quota,
    files: &'a mut Files,
    /// The tilesets that are in files of their own, by canonical path.
    tileset_files: BTreeMap<PathBuf, Rc<Tileset>>,
    /// The templates, by the path that the map gives.
    templates: BTreeMap<String, Rc<ObjectSettings>>,
}

impl<'a> MapResources<'a> {
    /// Loads all the tilesets that the Tiled `map` lists. Templates are loaded later, as objects name them.
    pub fn new(
        map: &DocumentNode,
        classes: Arc<ClassDefaults>,
        files: &'a mut Files,
        memory_budget: Quota,
    ) -> Result<Self, Problem> {
        let mut resources = Self {
            tilesets: MapTilesets::default(),
            classes,
            memory_budget,
            files,
            tileset_files: BTreeMap::new(),
            templates: BTreeMap::new(),
        };
        resources.tilesets = resources.load_tilesets(map.list("tilesets", &["tileset"])?)?;
        Ok(resources)
    }

    /// Returns the settings in the template that a Tiled `object` names, or blank settings if it names none.
    pub fn template_for(&mut self, object: &DocumentNode) -> Result<Rc<ObjectSettings>, Problem> {
        let Some(field) = &object.get("template")? else { return Ok(Rc::default()) };
        let name = field.content()?;
        if let Some(template) = self.templates.get(&*name) {
            return Ok(template.clone());
        }
        let source = field.read_referenced_file("template", self.files, &mut self.memory_budget)?;
        let document = Document::parse(&source)?;
        let root = document.root();
        // A template numbers its tile by its own tileset entry, and not by the map's.
        let tilesets = self.load_tilesets(root.get("tileset")?)?;
        let template = ObjectSettings::default().overridden_by(&root.require("object")?, &tilesets, &self.classes)?;
        let template = Rc::new(template);
        self.templates.insert(name.into(), template.clone());
        Ok(template)
    }

    /// Loads the tileset for each of the tileset `entries` in a map or a template, and pairs it with its `firstgid`.
    fn load_tilesets<'n>(
        &mut self,
        entries: impl IntoIterator<Item = DocumentNode<'n>>,
    ) -> Result<MapTilesets, Problem> {
        let mut by_first_gid = Vec::new();
        for entry in entries {
            by_first_gid.push((entry.whole_number("firstgid", 0)?, self.load_tileset(&entry)?));
        }
        Ok(MapTilesets::new(by_first_gid))
    }

    /// Loads the tileset for one tileset `entry` of a map. The entry either names a file or holds the tileset itself.
    fn load_tileset(&mut self, entry: &DocumentNode) -> Result<Rc<Tileset>, Problem> {
        let Some(field) = entry.get("source")? else { return self.parse_tileset(entry, entry.text("name")?, None) };
        let name = field.content()?;
        // Tiled's tileset for automapping is built into the editor, so there is no file to read.
        if name.starts_with(":/") || name.starts_with("qrc:") {
            return Ok(Rc::default());
        }
        let path = self.files.canonical_path(&self.files.resolve_reference(&entry.source().path, &name));
        if let Some(tileset) = self.tileset_files.get(&path) {
            return Ok(tileset.clone());
        }
        let source = field.read_referenced_file("tileset", self.files, &mut self.memory_budget)?;
        let tileset = self.parse_tileset(&Document::parse(&source)?.root(), source.stem(), Some(path.clone()))?;
        self.tileset_files.insert(path, tileset.clone());
        Ok(tileset)
    }

    /// Parses a Tiled tileset, and gives it an id by which other maps that use it can recognise it.
    ///
    /// The id is `name` with the path of the tileset's image. If it has no single image, the path is `own_file`, which
    /// is `None` for a tileset that is embedded in a map.
    fn parse_tileset(
        &self,
        node: &DocumentNode,
        name: String,
        own_file: Option<PathBuf>,
    ) -> Result<Rc<Tileset>, Problem> {
        let mut tileset = Tileset::read(node, &self.classes)?;
        let file = match &tileset.art.sheet {
            Some(sheet) => {
                let path = self.files.resolve_reference(&sheet.image.named_in.path, &sheet.image.name);
                Some(self.files.canonical_path(&path))
            }
            None => own_file,
        };
        tileset.id = Arc::new(TilesetId { name, file });
        Ok(Rc::new(tileset))
    }
}
