//! Writing age files.

use std::{
    cell::RefCell,
    collections::HashSet,
    io::{self, BufRead, Write},
};

use age::{
    EncryptError, Encryptor, Recipient,
    armor::{ArmoredWriter, Format},
    secrecy::ExposeSecret,
};
use age_core::format::{FILE_KEY_BYTES, FileKey, Stanza};

use super::{
    error::{Error, Kind},
    name::Name,
    public_key::Epoch,
    stanza::WrappedKey,
    wrap::Sender,
};
use crate::Secret;

/// The most names that one file can be for.
pub const MAX_RECIPIENTS: usize = 1 << 16;
/// So many files' keys are wrapped together. It bounds the depth of [`Headers::begin`].
const BLOCK: usize = 128;

/// Encrypts a stream.
///
/// # Errors
/// Those of the source and the sink, or an [`Error`] if there are no names or too many.
pub fn encrypt(
    sender: &Sender,
    names: &[Name],
    epoch: Epoch,
    armor: bool,
    mut source: impl BufRead,
    mut sink: impl Write,
) -> io::Result<()> {
    let encryptor = encryptors(sender, &[distinct(names)?], epoch).remove(0);
    write(encryptor, armor, &mut source, &mut sink)
}

/// Encrypts each message to its own names, as a file of its own.
///
/// # Errors
/// If a message has no names, or too many.
pub fn encrypt_all(
    sender: &Sender,
    messages: &[(&[u8], &[Name])],
    epoch: Epoch,
    armor: bool,
) -> Result<Vec<Vec<u8>>, Error> {
    let mut files = Vec::with_capacity(messages.len());
    for block in messages.chunks(BLOCK) {
        let names =
            block.iter().map(|message| distinct(message.1)).collect::<Result<Vec<_>, _>>()?;
        for (encryptor, &(message, _)) in encryptors(sender, &names, epoch).into_iter().zip(block) {
            let mut file = Vec::new();
            write(encryptor, armor, &mut &*message, &mut file).expect("memory takes any write");
            files.push(file);
        }
    }
    Ok(files)
}

fn distinct(names: &[Name]) -> Result<Vec<&Name>, Error> {
    let mut seen = HashSet::new();
    let names: Vec<_> = names.iter().filter(|&name| seen.insert(name)).collect();
    if !(1..=MAX_RECIPIENTS).contains(&names.len()) {
        return Err(Kind::BadName.because(format!("a file is for 1 to {MAX_RECIPIENTS} names")));
    }
    Ok(names)
}

fn write(
    encryptor: Encryptor,
    armor: bool,
    source: &mut dyn BufRead,
    sink: &mut dyn Write,
) -> io::Result<()> {
    let format = if armor { Format::AsciiArmor } else { Format::Binary };
    let mut writer = encryptor.wrap_output(ArmoredWriter::wrap_output(sink, format)?)?;
    loop {
        let bytes = source.fill_buf()?;
        let count = bytes.len();
        if count == 0 {
            return writer.finish()?.finish()?.flush();
        }
        writer.write_all(bytes)?;
        source.consume(count);
    }
}

fn encryptors(sender: &Sender, files: &[Vec<&Name>], epoch: Epoch) -> Vec<Encryptor> {
    let (file_keys, wrapped, encryptors) = Default::default();
    let headers = Headers { sender, files, epoch, file_keys, wrapped, encryptors };
    headers.begin();
    headers.encryptors.into_inner().into_iter().rev().collect()
}

/// age draws a file's key itself, and wants it wrapped before it returns. So that the keys of many
/// files can share the vector lanes, each file's recipient begins the next file before it answers.
/// The innermost call has every key, and the files are then finished from the last to the first.
struct Headers<'a> {
    sender: &'a Sender,
    files: &'a [Vec<&'a Name>],
    epoch: Epoch,
    file_keys: RefCell<Vec<Secret<FILE_KEY_BYTES>>>,
    wrapped: RefCell<Vec<WrappedKey>>,
    encryptors: RefCell<Vec<Encryptor>>,
}

impl Headers<'_> {
    fn begin(&self) {
        if self.file_keys.borrow().len() < self.files.len() {
            let encryptor = Encryptor::with_recipients([self as &dyn Recipient].into_iter());
            self.encryptors.borrow_mut().push(encryptor.expect("this recipient never fails"));
        } else {
            let file_keys = self.file_keys.borrow();
            let files = file_keys.iter().zip(self.files);
            let jobs = files.flat_map(|(key, names)| names.iter().map(move |&name| (key, name)));
            self.wrapped.replace(self.sender.wrap_all(&jobs.collect::<Vec<_>>(), self.epoch));
        }
    }
}

impl Recipient for Headers<'_> {
    fn wrap_file_key(&self, key: &FileKey) -> Result<(Vec<Stanza>, HashSet<String>), EncryptError> {
        let names = &self.files[self.file_keys.borrow().len()];
        self.file_keys.borrow_mut().push(Secret::new(*key.expose_secret()));
        self.begin();
        let mut wrapped = self.wrapped.borrow_mut();
        let own = wrapped.len() - names.len();
        Ok((wrapped.drain(own..).map(|each| each.to_stanza()).collect(), HashSet::new()))
    }
}
