//! The default values of custom classes. Tiled keeps them in its project file, and saves none of them in a map.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::properties;
use crate::format::Files;
use crate::format::map::editors::node::{Document, Node};
use crate::format::map::model::Property;
use crate::rules::Problem;

/// A class's members are copied to everything that has the class.
const MOST_MEMBERS: usize = 1_000;

/// What a class may be given to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    Property,
    Layer,
    Object,
    Tile,
}

const USAGES: [(&str, Usage); 4] =
    [("property", Usage::Property), ("layer", Usage::Layer), ("object", Usage::Object), ("tile", Usage::Tile)];

#[derive(Default)]
pub struct Classes {
    members: BTreeMap<Usage, BTreeMap<String, Vec<Property>>>,
    /// Why a project that may be the map's couldn't be read.
    pub note: Option<String>,
}

impl Classes {
    /// Those of the project that the map at `path` belongs to.
    pub fn of_map(path: &Path, files: &mut Files) -> Arc<Self> {
        let folder = path.with_file_name("");
        let Ok(classes) = files.cached(&folder, "", |files| Ok::<_, Infallible>(Arc::new(Self::find(path, files))));
        classes
    }

    /// The members of a class, with their default values.
    pub fn defaults(&self, class: &str, usage: Usage) -> &[Property] {
        self.members.get(&usage).and_then(|classes| classes.get(class)).map_or(&[], Vec::as_slice)
    }

    /// A map doesn't name its project, so that is the nearest one, beside or above it, whose folders hold it. Failing
    /// that in its own folder, it is the first one there.
    fn find(map: &Path, files: &mut Files) -> Self {
        let real_map = files.identity(map);
        let mut note = None;
        for height in 0..real_map.components().count() {
            let mut fallback = None;
            for path in projects_beside(&files.linked(map, &format!("{}map", "../".repeat(height))), files) {
                match Self::read(&path, &real_map, files) {
                    Ok((classes, true)) => return classes,
                    Ok((classes, false)) if height == 0 => _ = fallback.get_or_insert(classes),
                    Ok(_) => {}
                    Err(problem) => {
                        let name = path.file_name().unwrap_or_default().display();
                        note = Some(format!("the default values of classes in {name} are left out: {}", problem.cause));
                    }
                }
            }
            if fallback.is_some() || note.is_some() {
                return Self { note, ..fallback.unwrap_or_default() };
            }
        }
        Self::default()
    }

    /// The classes of the project at `path`, and whether its folders hold the `map`.
    fn read(path: &Path, map: &Path, files: &mut Files) -> Result<(Self, bool), Problem> {
        let source = files.text(path)?;
        let document = Document::parse(&source)?;
        let project = document.root();
        let mut folders = Vec::new();
        for folder in project.list("folders", &[])? {
            folders.push(files.identity(&Path::new(".").join(files.linked(path, &folder.content()?))));
        }
        let holds_map = folders.is_empty() || folders.iter().any(|folder| map.starts_with(folder));

        // A member may itself be of a class, so the classes are read again with the first reading to hand.
        let mut classes = Self::default().with_types_of(&project)?.with_types_of(&project)?;
        let old_types = project.text("objectTypesFile")?;
        if !old_types.is_empty() && files.has_file(&files.linked(path, &old_types)) {
            classes.add_object_types(&files.linked(path, &old_types), files)?;
        }
        Ok((classes, holds_map))
    }

    fn with_types_of(&self, project: &Node) -> Result<Self, Problem> {
        let mut classes = Self::default();
        for class in project.list("propertyTypes", &[])? {
            if class.text("type")? != "class" {
                continue;
            }
            let members = properties::with_members(class.list("members", &[])?, self)?;
            // Before Tiled 1.9 there was no `useAs`, and a class could only be a property's type.
            let mut usages = if class.get("useAs")?.is_none() { vec![Usage::Property] } else { Vec::new() };
            for name in class.list("useAs", &[])? {
                let name = name.content()?;
                usages.extend(USAGES.iter().find(|(known, _)| *known == name).map(|&(_, usage)| usage));
            }
            classes.add(&class, members, &usages)?;
        }
        Ok(classes)
    }

    /// Before Tiled 1.9, the types of objects and tiles were in a file of their own, in XML or as a JSON list.
    fn add_object_types(&mut self, path: &Path, files: &mut Files) -> Result<(), Problem> {
        let source = files.text(path)?;
        let document;
        let types: Vec<Node> = if source.text.starts_with('[') {
            Node::json_at(&source, 0..source.text.len()).items()?.collect()
        } else {
            document = Document::parse(&source)?;
            document.root().list("", &["objecttype"])?.collect()
        };
        for class in types {
            let members = properties::with_members(class.list("properties", &["property"])?, self)?;
            self.add(&class, members, &[Usage::Object, Usage::Tile])?;
        }
        Ok(())
    }

    fn add(&mut self, class: &Node, mut members: Vec<Property>, usages: &[Usage]) -> Result<(), Problem> {
        if members.len() > MOST_MEMBERS {
            return Err(class.problem("a class has too many members; the limit is 1,000"));
        }
        // An empty property can be a flag where someone has typed it, but an empty default is only unset.
        members.retain(|member| !member.is_blank());
        for (_, usage) in USAGES.into_iter().filter(|(_, usage)| usages.contains(usage)) {
            self.members.entry(usage).or_default().entry(class.text("name")?).or_insert_with(|| members.clone());
        }
        Ok(())
    }
}

fn projects_beside(file: &Path, files: &Files) -> Vec<PathBuf> {
    let names = files.names_beside(file).into_iter();
    let projects = names.filter(|name| name.ends_with(".tiled-project") && !name.starts_with("._"));
    projects.map(|name| file.with_file_name(name)).collect()
}
