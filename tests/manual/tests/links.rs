//! Every link between the pages leads to a file, and to a heading that it has.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const FOLDERS: [&str; 4] = [".", "docs", "docs/contributing", "bench/baseline"];

fn pages() -> Vec<PathBuf> {
    let files = |folder| fs::read_dir(Path::new(ROOT).join(folder)).unwrap();
    let paths = FOLDERS
        .into_iter()
        .flat_map(files)
        .map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension() == Some("md".as_ref()))
        .collect()
}

/// The names that GitHub gives the headings.
fn anchors(text: &str) -> Vec<String> {
    let (mut anchors, mut heading) = (Vec::new(), String::new());
    for event in Parser::new(text) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(words) | Event::Code(words) => heading += &words.to_lowercase(),
            Event::End(TagEnd::Heading(_)) => {
                heading.retain(|c| c.is_alphanumeric() || " -_".contains(c));
                anchors.push(heading.replace(' ', "-"));
            }
            _ => {}
        }
    }
    anchors
}

/// The targets of the links and pictures, but for those on other sites.
fn links(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let targets = Parser::new_ext(&text, Options::ENABLE_TABLES).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url),
        _ => None,
    });
    targets
        .filter(|url| !url.contains("://"))
        .map(String::from)
        .collect()
}

/// The file that `link` leads to, if both it and the heading exist.
fn follow(page: &Path, link: &str) -> Option<PathBuf> {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() {
        page.to_owned()
    } else {
        page.with_file_name(file)
    };
    let has_anchor = || anchors(&fs::read_to_string(&target).unwrap()).contains(&anchor.into());
    target
        .canonicalize()
        .ok()
        .filter(|_| !link.is_empty() && (anchor.is_empty() || has_anchor()))
}

#[test]
fn every_link_leads_somewhere_and_every_page_has_one_to_it() {
    let (mut broken, mut reached) = (Vec::new(), Vec::new());
    for page in pages() {
        for link in links(&page) {
            match follow(&page, &link) {
                Some(target) if !link.starts_with('#') => reached.push(target),
                Some(_) => {}
                None => broken.push(format!("{}: {link}", page.display())),
            }
        }
    }
    assert_eq!(broken, [""; 0]);
    let mut orphans = pages();
    orphans.retain(|page| {
        !reached.contains(&page.canonicalize().unwrap()) && !page.ends_with("README.md")
    });
    assert!(orphans.is_empty(), "no page links to {orphans:?}");
}

#[test]
fn a_missing_file_or_heading_is_a_broken_link() {
    let readme = Path::new(ROOT).join("README.md");
    let found = [
        "docs/c.md#c-templates",
        "docs/c.md#nowhere",
        "docs/nowhere.md",
        "",
    ];
    assert_eq!(
        found.map(|link| follow(&readme, link).is_some()),
        [true, false, false, false]
    );
}
