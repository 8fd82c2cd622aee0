import { phrases } from "../core/i18n.js";

export default phrases({
  batches: ["Batches", "批量任务"],
  batch: ["Batch", "批量任务"],
  allBatches: ["All batches", "全部批量任务"],
  lead: ["Up to ten videos for one confirmation.", "确认一次，最多制作十条视频。"],
  none: ["No batches yet", "还没有批量任务"],
  noneText: [
    "Attach a workbook of scripts to a message, or ask for several videos at once.",
    "在消息中附上含多个脚本的表格，或一次要求做几条视频。",
  ],
  start: ["Start one", "开始制作"],

  allScripts: ["All {n} scripts, as a batch", "全部 {n} 个脚本，批量制作"],
  fromScripts: ["Make a video from each of these scripts", "按这些脚本各生成一条视频"],
  planTitle: ["A batch of {n} {n|video|videos}", "批量方案：{n} 条视频"],
  video: ["Video {n}", "视频 {n}"],
  late: ["Lines too long", "台词过长"],
  script: ["Script", "脚本"],
  scriptNamed: ["Script of {name}", "{name} 的脚本"],
  previewNamed: ["Free preview of {name}", "免费预览 {name}"],
  reprice: ["Save and see the price", "保存并查看价格"],

  title: ["Your videos", "你的视频"],
  ready: ["{n} of {total} ready", "已完成 {n}/{total}"],
  failed: ["{n} failed", "失败 {n} 条"],
  cancelled: ["{n} cancelled", "取消 {n} 条"],
  nothingSpent: ["Nothing was spent", "没有扣除积分"],
  downloadNamed: ["Download {name}", "下载 {name}"],
  downloadAll: ["Download all", "全部下载"],
  downloadSome: ["Download {n} finished", "下载已完成的 {n} 条"],
  cancelTitle: ["Cancel the rest of this batch?", "取消剩余的视频？"],
  cancelYes: ["Cancel the rest", "取消剩余视频"],
  retry: ["Retry", "重试"],
  retryNamed: ["Retry {name}", "重试 {name}"],
  changeScript: ["Change the script", "修改脚本"],
  have: ["Balance {n}", "余额 {n}"],
});
