//! Reading age files, binary or armoured.

use std::io::{self, BufRead, ErrorKind, Read};

use age::{DecryptError, Decryptor, Identity, armor::ArmoredReader};
use age_core::format::{FILE_KEY_BYTES, FileKey, Stanza, read::legacy_age_stanza};

use super::{
    encrypt::MAX_RECIPIENTS,
    error::{Error, Kind},
    private_key::PrivateKey,
    stanza::{WrappedKey, damaged_header},
    trimmed::Trimmed,
    unwrap::{Pair, unwrap_all},
};
use crate::Secret;

const FIRST_LINE: &[u8] = b"age-encryption.org/v1\n";
/// Each of our stanzas takes under 200 bytes.
const MAX_HEADER_BYTES: usize = 256 * MAX_RECIPIENTS;
/// Each space or line's end costs the parser an allocation, and each of our stanzas has seven.
const MAX_HEADER_FIELDS: usize = 8 * MAX_RECIPIENTS;
/// Space, and the bytes of the byte-order mark that an editor may put before armour.
const PADDING: &[u8] = b" \t\r\n\xef\xbb\xbf";

type Source<'a> = Box<dyn BufRead + Send + Sync + 'a>;

/// A file whose header has been read.
pub struct EncryptedFile<'a> {
    wrapped_keys: Vec<WrappedKey>,
    decryptor: Decryptor<HeaderFirst<'a>>,
}

impl<'a> EncryptedFile<'a> {
    /// # Errors
    /// Here and below: those of the source, or an [`Error`] if the file is damaged.
    pub fn open(source: impl BufRead + Send + Sync + 'a) -> io::Result<Self> {
        let mut rest = without_armor(Box::new(source))?;
        let header = read_header(&mut rest).map_err(damage)?;
        let mut unread = &header[FIRST_LINE.len()..];
        let wrapped_keys = WrappedKey::among(std::iter::from_fn(|| {
            let stanza;
            (unread, stanza) = legacy_age_stanza(unread).ok()?;
            Some(stanza.into())
        }))?;
        let decryptor = Decryptor::new_buffered(HeaderFirst { header, rest }).map_err(refusal)?;
        Ok(Self { wrapped_keys, decryptor })
    }

    /// Its stanzas that are for names.
    pub fn wrapped_keys(&self) -> &[WrappedKey] {
        &self.wrapped_keys
    }

    /// The plaintext. Only its end shows that the file was whole, but no byte is read unchecked.
    pub fn plaintext(self, file_key: &Secret<FILE_KEY_BYTES>) -> io::Result<impl Read + use<'a>> {
        let identity: &dyn Identity = &Unwrapped(file_key);
        Ok(Plaintext(self.decryptor.decrypt([identity].into_iter()).map_err(refusal)?))
    }
}

/// The plaintext of each file, or why there is none.
///
/// # Errors
/// Those of `pair`.
pub fn decrypt_all<E>(
    keys: &[&PrivateKey],
    files: &[&[u8]],
    pair: impl Pair<E>,
) -> Result<Vec<Result<Vec<u8>, Error>>, E> {
    let opened: Vec<_> = files.iter().map(|&file| EncryptedFile::open(file)).collect();
    let stanzas =
        opened.iter().map(|file| file.as_ref().map_or(&[][..], EncryptedFile::wrapped_keys));
    let file_keys = unwrap_all(keys, &stanzas.collect::<Vec<_>>(), pair)?;
    let read = |file: io::Result<EncryptedFile<'_>>, file_key: Result<_, Error>, size| {
        let mut plaintext = Vec::with_capacity(size);
        file?.plaintext(&file_key?)?.read_to_end(&mut plaintext).map(|_| plaintext)
    };
    let outcomes = opened.into_iter().zip(file_keys).zip(files).map(|((file, file_key), bytes)| {
        read(file, file_key, bytes.len()).map_err(|error| {
            error.downcast().unwrap_or_else(|error| Kind::Damaged.because(error.to_string()))
        })
    });
    Ok(outcomes.collect())
}

fn without_armor(mut source: Source<'_>) -> io::Result<Source<'_>> {
    loop {
        match source.fill_buf()?.first() {
            Some(byte) if PADDING.contains(byte) => source.consume(1),
            Some(b'-') => return Ok(Box::new(ArmoredReader::new(Trimmed::new(source)))),
            // The armour's reader would pass a binary file on too, but 48 bytes at a time.
            _ => return Ok(source),
        }
    }
}

fn read_header(source: &mut Source<'_>) -> io::Result<Vec<u8>> {
    let mut header = Vec::with_capacity(512);
    source.take(FIRST_LINE.len() as u64).read_to_end(&mut header)?;
    if header != FIRST_LINE {
        return Err(Kind::Damaged
            .because(match &header[..] {
                [] => "the file is empty",
                [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
                    "the file was saved as UTF-16; save it as UTF-8"
                }
                [.., b'1', b'\r'] => "the file's line ends were changed; only armour survives that",
                _ => "this is not an age v1 file",
            })
            .into());
    }
    let (mut source, mut fields) = (source.take(MAX_HEADER_BYTES as u64), 0);
    loop {
        let start = header.len();
        source.read_until(b'\n', &mut header)?;
        let line = &header[start..];
        fields += line.split(|&byte| byte == b' ').count();
        if source.limit() == 0 || fields > MAX_HEADER_FIELDS {
            let cause = format!("the file's header is longer than {MAX_RECIPIENTS} names need");
            return Err(Kind::Damaged.because(cause).into());
        }
        match line {
            [b'-', b'-', b'-', .., b'\n'] => return Ok(header),
            [.., b'\n'] => {}
            _ => return Err(ErrorKind::UnexpectedEof.into()),
        }
    }
}

/// age parses a header afresh after each line that it reads, which would take minutes for many
/// names. This gives it the whole header as the first line.
struct HeaderFirst<'a> {
    header: Vec<u8>,
    rest: Source<'a>,
}

impl Read for HeaderFirst<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.rest.read(buffer)
    }
}

impl BufRead for HeaderFirst<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        Ok(&self.header)
    }

    fn consume(&mut self, count: usize) {
        self.header.drain(..count);
    }

    fn read_until(&mut self, _: u8, line: &mut Vec<u8>) -> io::Result<usize> {
        let header = std::mem::take(&mut self.header);
        line.extend_from_slice(&header);
        Ok(header.len())
    }
}

struct Unwrapped<'a>(&'a Secret<FILE_KEY_BYTES>);

impl Identity for Unwrapped<'_> {
    fn unwrap_stanza(&self, _: &Stanza) -> Option<Result<FileKey, DecryptError>> {
        Some(Ok(FileKey::init_with_mut(|key| *key = *self.0.expose())))
    }
}

struct Plaintext<R>(R);

impl<R: Read> Read for Plaintext<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(damage)
    }
}

/// age reports bad bytes as errors of these two kinds. Any other is the source's.
fn damage(error: io::Error) -> io::Error {
    match error.kind() {
        ErrorKind::InvalidData | ErrorKind::UnexpectedEof => {
            Kind::Damaged.because("the file is damaged or cut short").into()
        }
        _ => error,
    }
}

fn refusal(error: DecryptError) -> io::Error {
    match error {
        DecryptError::Io(error) => damage(error),
        _ => damaged_header().into(),
    }
}
