"""Line labels from three chains: one reads the words, one adds the layout, and one finds where references start."""
