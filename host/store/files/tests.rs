use super::*;

const LIMITS: Limits = Limits { file_bytes: 10, store_bytes: 25 };

fn store() -> (tempfile::TempDir, Files) {
    let home = tempfile::tempdir().unwrap();
    let files = Files::new(&Paths::under(home.path()));
    (home, files)
}

fn add(files: &Files, name: &str, bytes: &[u8]) -> Result<Stored, Failure> {
    let mut incoming = files.begin(0, LIMITS)?;
    incoming.write(bytes)?;
    let label = Label { name: name.into(), mime: "text/plain".into(), source: FileSource::Download, site: None };
    files.commit(incoming, label)
}

fn drafts(files: &Files) -> usize {
    fs::read_dir(files.folder.join(".incoming")).unwrap().count()
}

#[test]
fn files_of_one_name_get_their_own_private_paths_and_list_newest_first() {
    let (_home, files) = store();
    let first = add(&files, "../a.txt", b"abc").unwrap();
    let second = add(&files, "a.txt", b"de").unwrap();
    assert_eq!([&first.path, &second.path], [&files.folder.join("a.txt"), &files.folder.join("a-2.txt")]);
    assert_eq!(first.info.sha256, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(&first.path).unwrap()) & 0o777, 0o600);
    assert_eq!(files.get(&first.info.file_id).unwrap(), first);
    assert_eq!(files.list(), [second, first]);
}

#[test]
fn a_file_over_a_limit_is_refused_and_nothing_is_removed_for_it() {
    let (_home, files) = store();
    assert_eq!(add(&files, "big", &[0; 11]).unwrap_err().code, Code::FileTooLarge);
    let kept = [add(&files, "a", &[0; 10]).unwrap(), add(&files, "b", &[0; 10]).unwrap()];
    assert!(add(&files, "c", &[0; 10]).unwrap_err().message.contains("store is full"));
    assert_eq!((files.list().len(), drafts(&files)), (2, 0));
    files.delete(&kept[0].info.file_id).unwrap();
    assert!(!kept[0].path.exists());
    add(&files, "c", &[0; 10]).unwrap();
}

#[test]
fn hosts_that_store_at_once_share_the_cap_and_overwrite_nothing() {
    let (_home, files) = store();
    std::thread::scope(|scope| {
        for byte in 0..8 {
            let files = files.clone();
            scope.spawn(move || add(&files, "same.bin", &[byte; 5]));
        }
    });
    let contents: std::collections::HashSet<_> = files.list().iter().map(|f| fs::read(&f.path).unwrap()).collect();
    assert_eq!((files.list().len(), contents.len()), (5, 5));
}

#[cfg(unix)]
#[test]
fn a_killed_hosts_draft_is_swept_and_a_live_one_is_not() {
    let (_home, files) = store();
    let live = files.begin(0, LIMITS).unwrap();
    fs::write(files.folder.join(".incoming/killed"), "half").unwrap();
    add(&files, "a", b"a").unwrap();
    assert!(live.path().exists());
    assert_eq!((drafts(&files), files.list().len()), (1, 1));
}

#[test]
fn the_id_of_a_file_removed_by_hand_never_names_its_successor() {
    let (_home, files) = store();
    let old = add(&files, "a.txt", b"old").unwrap();
    fs::remove_file(&old.path).unwrap();
    assert_eq!(files.list(), []);
    assert_eq!(add(&files, "a.txt", b"new").unwrap().path, old.path);
    assert_eq!(files.get(&old.info.file_id).unwrap_err().code, Code::InvalidInput);
}

#[test]
fn a_damaged_or_later_record_hides_only_its_own_file_and_is_kept() {
    let (_home, files) = store();
    let [damaged, later, good] = ["a", "b", "c"].map(|name| add(&files, name, b"x").unwrap());
    fs::write(files.record_path(&damaged.info.file_id), "{").unwrap();
    let record = files.record_path(&later.info.file_id);
    fs::write(&record, fs::read_to_string(&record).unwrap().replace("\"version\": 1", "\"version\": 2")).unwrap();
    assert_eq!(files.list(), [good]);
    assert_ne!(add(&files, "b", b"y").unwrap().path, later.path);
    assert!(record.exists() && damaged.path.exists());
    assert_eq!(files.get("../.records/x").unwrap_err().code, Code::InvalidInput);
}
