<?xml version="1.0" encoding="UTF-8"?>
<ddsml>
<postprocessor>
<metric id="DEVICE"><description>Device Activity Report</description></metric>
<time-data><display-start>03/31/2025-09.00.00</display-start></time-data>
<segment><name>Direct Access Device Activity</name><part><table>
<column-headers><col>Volume Serial Number</col><col>Device Activity Rate</col><col>Average Response Time</col><col>Average IOS Queue Time</col><col>Average CMR Delay</col><col>Average Pending Time</col><col>Average Disconnect Time</col><col>Average Connect Time</col><col>% Device Connected</col></column-headers>
<row><col>DB2001</col><col>1500.000</col><col>1.00</col><col>.000</col><col>.021</col><col>.200</col><col>.700</col><col>.100</col><col>15.00</col></row>
<row><col>DB2002</col><col>500.000</col><col>2.00</col><col>.200</col><col>.021</col><col>.200</col><col>1.46</col><col>.140</col><col>7.00</col></row>
<row><col>DB2003</col><col/></row>
<row type="SUM"><col>LCU</col><col>2000.000</col><col>1.25</col><col>.050</col><col>.021</col><col>.200</col><col>.890</col><col>.110</col><col>7.33</col></row>
</table></part></segment>
</postprocessor>
<postprocessor>
<metric id="CACHE"><description>Cache Subsystem Activity Report</description></metric>
<time-data><display-start>03/31/2025-09.00.00</display-start></time-data>
<segment><name>SSID 1700</name>
<part><name>Cache Subsystem Overview</name><table>
<column-headers><col>I/O Request Category</col><col>Read Count</col><col>Read Rate</col><col>Read Hits</col><col>Read Hit Rate</col><col>Write Count</col><col>Write Rate</col></column-headers>
<row><col>Normal</col><col>1260K</col><col>1400</col><col>1080K</col><col>1200</col><col>360000</col><col>400.0</col></row>
<row><col>Sequential</col><col>180000</col><col>200.0</col><col>180000</col><col>200.0</col><col>0</col><col>0.0</col></row>
<row type="SUM"><col>Total</col><col>1440K</col><col>1600</col><col>1260K</col><col>1400</col><col>360000</col><col>400.0</col></row>
</table></part>
<part><name>Host Adapter Activity</name><var-list><var><name>Bytes/Req Read</name><value>4.2K</value></var></var-list></part>
<part><name>Disk Activity</name><var-list><var><name>Read Response Time</name><value>8.500</value></var></var-list></part>
</segment>
</postprocessor>
</ddsml>
