import sys

from dtpn_tf.cli.main import main

sys.exit(main())
