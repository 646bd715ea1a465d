from finetti.gui.text.text_block import TextBlock

Passage = TextBlock
