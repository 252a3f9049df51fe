from iosweep_dashboards.pages.sweep import page as page
