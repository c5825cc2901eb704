//! The log pane is a spacer, the drawn rows, and another spacer. This works out the spacers.
//!
//! Past a browser's height limit the spacers shrink, but the drawn rows do not. So scrolling among them is always one
//! to one, and dragging the scrollbar into a spacer is a jump in proportion.

use super::Frame;

/// The height of a line that is not wrapped, and of a gap. The style sheet has the same.
pub const ROW_PX: f64 = 20.0;
/// The height of a header, and of an item in the tree. The style sheet has the same.
pub const HEADER_PX: f64 = 28.0;
/// Chromium clamps an element at 33.5 million px divided by the pixel ratio, which zoom multiplies.
const MAX_TRACK_PX: f64 = 4_000_000.0;

/// The heights of the rows that are not drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spacers {
    /// Above the drawn rows.
    pub above: f64,
    /// Below them.
    pub below: f64,
    rows_above: u32,
    rows_below: u32,
    total_rows: u32,
}

impl Spacers {
    /// The spacers around a frame's rows.
    pub fn around(frame: &Frame) -> Self {
        let height = |rows: u32, headers: u32| f64::from(rows) * ROW_PX + f64::from(headers) * (HEADER_PX - ROW_PX);
        let (rows_above, rows_below) = (frame.first_row, frame.total_rows - frame.first_row - frame.rows.len() as u32);
        let (above, below) = (height(rows_above, frame.headers_beyond.0), height(rows_below, frame.headers_beyond.1));
        let scale = (MAX_TRACK_PX / (above + below)).min(1.0);
        Self {
            above: (above * scale).ceil(),
            below: (below * scale).ceil(),
            rows_above,
            rows_below,
            total_rows: frame.total_rows,
        }
    }

    /// The row, with a fraction, that a position in a spacer stands for. `None` among the drawn rows, which are
    /// measured.
    pub fn row_at(&self, position: f64, drawn_height: f64) -> Option<f64> {
        let past_drawn = position - self.above - drawn_height;
        if position < self.above {
            Some(position.max(0.0) / self.above * f64::from(self.rows_above))
        } else if past_drawn >= 0.0 && self.rows_below > 0 {
            let row =
                f64::from(self.total_rows - self.rows_below) + past_drawn / self.below * f64::from(self.rows_below);
            Some(row.min(f64::from(self.total_rows - 1)))
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::view::{GapReason, GapRow, Row};

    fn frame(total_rows: u32, first_row: u32, drawn: usize) -> Frame {
        let row = Row::Gap(GapRow { first: 1, count: 1, reason: GapReason::Quiet });
        Frame { total_rows, first_row, rows: vec![row; drawn], ..Frame::default() }
    }

    #[test]
    fn a_short_log_is_not_scaled() {
        let spacers = Spacers::around(&Frame { headers_beyond: (2, 0), ..frame(1000, 100, 50) });
        assert_eq!((spacers.above, spacers.below), (2016.0, 17_000.0));
        assert_eq!(spacers.row_at(2016.0 + 999.0, 1000.0), None);
        assert_eq!(spacers.row_at(2016.0 + 1000.0 + 30.0, 1000.0), Some(151.5));
    }

    #[test]
    fn both_ends_of_a_huge_log_are_within_the_track() {
        let spacers = Spacers::around(&frame(200_000_000, 1_000_000, 100));
        assert!(spacers.above + spacers.below <= MAX_TRACK_PX + 2.0);
        assert_eq!(spacers.row_at(0.0, 2000.0), Some(0.0));
        assert_eq!(spacers.row_at(spacers.above + 2000.0 + spacers.below, 2000.0), Some(199_999_999.0));
    }
}
