//! A whole buffer on its way to the host.

use crate::error::Result;
use crate::gpu::{Buffer, Encoder, Gpu, Readback};

/// Each piece is freed once it is copied, so that the host never holds a large buffer twice.
const PIECE_BYTES: u64 = 32 << 20;

pub struct Download {
    pieces: Vec<Readback>,
    words: usize,
}

impl Download {
    pub fn start(encoder: &mut Encoder, buffer: &Buffer) -> Self {
        Self::in_pieces(encoder, buffer, PIECE_BYTES)
    }

    fn in_pieces(encoder: &mut Encoder, buffer: &Buffer, piece_bytes: u64) -> Self {
        let gpu = encoder.gpu().clone();
        let piece = |offset: u64| {
            let bytes = piece_bytes.min(buffer.size() - offset);
            Readback::new(&gpu, encoder.commands(), bytes, |commands, staging| {
                commands.copy_buffer_to_buffer(buffer, offset, staging, 0, bytes);
            })
        };
        let pieces = (0..buffer.size()).step_by(piece_bytes as usize).map(piece).collect();
        Self { pieces, words: buffer.size() as usize / 4 }
    }

    /// Waits for the words. The batch must have been submitted.
    pub fn take(self, gpu: &Gpu) -> Result<Vec<u32>> {
        let mut words = Vec::with_capacity(self.words);
        for piece in self.pieces {
            words.append(&mut piece.take(gpu)?);
        }
        Ok(words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_join_in_order() {
        let gpu = crate::testing::gpu();
        let words = (0..1000).collect::<Vec<u32>>();
        let mut encoder = Encoder::new(&gpu);
        let download = Download::in_pieces(&mut encoder, &gpu.upload("words", &words), 768);
        encoder.submit();
        assert_eq!(download.take(&gpu).unwrap(), words);
    }
}
