//! The files that describe the library to Arduino and PlatformIO, and the zip that holds them.

use std::fs::{self, File};

use serde_json::Value;
use tooling::root;
use zip::ZipArchive;

fn read(name: &str) -> String {
    fs::read_to_string(root().join("c").join(name)).unwrap()
}

/// The rest of the line that starts with `prefix`.
fn after(file: &str, prefix: &str) -> String {
    let text = read(file);
    let rest = text.lines().find_map(|line| line.strip_prefix(prefix));
    rest.expect(prefix).to_owned()
}

fn platformio() -> Value {
    serde_json::from_str(&read("library.json")).unwrap()
}

#[test]
fn the_header_and_both_descriptions_have_the_version_of_the_crates() {
    let version = env!("CARGO_PKG_VERSION");
    let in_header = ["MAJOR", "MINOR", "PATCH"]
        .map(|part| after("sievelet.h", &format!("#define SIEVELET_VERSION_{part} ")));
    assert_eq!(in_header.join("."), version);
    assert_eq!(after("library.properties", "version="), version);
    assert_eq!(platformio()["version"], version);
}

#[test]
fn platformio_is_told_the_licence_and_every_header() {
    assert_eq!(platformio()["license"], env!("CARGO_PKG_LICENSE"));
    let files = fs::read_dir(root().join("c")).unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut headers: Vec<_> = names
        .filter(|name| name.ends_with(".h") || name.ends_with(".hpp"))
        .collect();
    headers.sort();
    assert_eq!(platformio()["headers"], Value::from(headers));
}

#[test]
fn the_zip_is_one_folder_with_the_licences_and_without_the_parts() {
    let folder = tempfile::tempdir().unwrap();
    let path = release::arduino::write_zip(folder.path()).unwrap();
    let mut zip = ZipArchive::new(File::open(path).unwrap()).unwrap();
    let unpacked = folder.path().join("unpacked");
    zip.extract(&unpacked).unwrap();
    assert_eq!(fs::read_dir(&unpacked).unwrap().count(), 1);

    let library = unpacked.join(after("library.properties", "name="));
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        let [packed, ours] = [&library, root()].map(|top| fs::read(top.join(licence)).unwrap());
        assert_eq!(packed, ours);
    }
    let included = after("library.properties", "includes=");
    assert!(library.join(included).is_file());
    assert!(library.join("library.properties").is_file());
    assert!(!library.join("parts").exists());
}
